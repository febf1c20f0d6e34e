// std::function for callables that can only be moved, which C++20 lacks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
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
    if (kind_ != nullptr && kind_->destroy != nullptr) kind_->destroy(storage_);
  }

  explicit operator bool() const noexcept { return kind_ != nullptr; }
  void operator()(Args... args) { kind_->call(storage_, std::forward<Args>(args)...); }

 private:
  struct Kind {
    void (*call)(void*, Args...);
    // Both null where copying the bytes will do.
    void (*relocate)(void* from, void* to);
    void (*destroy)(void*);
  };

  template <std::invocable<Args...> F>
  static constexpr Kind kind_of = [] {
    Kind kind{};
    kind.call = [](void* stored, Args... args) {
      static_cast<void>((*static_cast<F*>(stored))(std::forward<Args>(args)...));
    };
    if constexpr (!std::is_trivially_copyable_v<F>) {
      kind.relocate = [](void* from, void* to) {
        ::new (to) F(std::move(*static_cast<F*>(from)));
        static_cast<F*>(from)->~F();
      };
      kind.destroy = [](void* stored) { static_cast<F*>(stored)->~F(); };
    }
    return kind;
  }();

  void take(Function& other) noexcept {
    kind_ = std::exchange(other.kind_, nullptr);
    if (kind_ == nullptr) return;
    if (kind_->relocate != nullptr) return kind_->relocate(other.storage_, storage_);
    copy_word(other, 0), copy_word(other, 1), copy_word(other, 2);
  }

  /// Captures are written a word at a time, and a wider read would have to wait for them to land.
  void copy_word(const Function& other, std::size_t index) noexcept {
    std::uint64_t word = 0;
    std::memcpy(&word, other.storage_ + index * sizeof(word), sizeof(word));
    asm("" : "+r"(word));  // Keeps the compiler from joining the reads.
    std::memcpy(storage_ + index * sizeof(word), &word, sizeof(word));
  }

  const Kind* kind_ = nullptr;
  alignas(void*) std::byte storage_[24]{};
};

using Task = Function<>;

}  // namespace tick
