// std::function for callables that can only be moved, which C++20 lacks.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <tick/task_queue.hpp>

namespace tick {

/// Holds any callable that takes `Args`. Up to 24 bytes are stored in place, more on the heap.
template <class... Args>
class Function {
 public:
  Function() = default;

  template <class F>
  requires(!std::same_as<std::decay_t<F>, Function> && Callback<F, Args...>)
      // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the constraint rules it out.
      Function(F&& callable) {
    using Stored = std::decay_t<F>;
    if constexpr (sizeof(Stored) <= sizeof(storage_) && alignof(Stored) <= alignof(void*) &&
                  std::is_nothrow_move_constructible_v<Stored>) {
      ::new (storage_) Stored(std::forward<F>(callable));
      kind_ = &kind_of<Stored>;
    } else {
      *this = [boxed = std::make_unique<Stored>(std::forward<F>(callable))](Args... args) {
        static_cast<void>((*boxed)(std::forward<Args>(args)...));
      };
    }
  }

  Function(Function&& other) noexcept { take(other); }

  Function& operator=(Function&& other) noexcept {
    if (kind_ == nullptr) {
      take(other);
    } else if (this != &other) {
      // The old callable's destructor may look at this object, so it goes last.
      const Function old(std::move(*this));
      take(other);
    }
    return *this;
  }

  ~Function() {
    if (kind_ != nullptr) kind_->destroy(storage_);
  }

  explicit operator bool() const noexcept { return kind_ != nullptr; }
  void operator()(Args... args) { kind_->call(storage_, std::forward<Args>(args)...); }

 private:
  struct Kind {
    void (*call)(void*, Args...);
    void (*relocate)(void* from, void* to);
    void (*destroy)(void*);
  };

  template <std::invocable<Args...> F>
  static constexpr Kind kind_of{
      [](void* stored, Args... args) {
        static_cast<void>((*static_cast<F*>(stored))(std::forward<Args>(args)...));
      },
      [](void* from, void* to) {
        ::new (to) F(std::move(*static_cast<F*>(from)));
        static_cast<F*>(from)->~F();
      },
      [](void* stored) { static_cast<F*>(stored)->~F(); }};

  void take(Function& other) noexcept {
    kind_ = std::exchange(other.kind_, nullptr);
    if (kind_ != nullptr) kind_->relocate(other.storage_, storage_);
  }

  const Kind* kind_ = nullptr;
  alignas(void*) std::byte storage_[24];
};

using Task = Function<>;

}  // namespace tick
