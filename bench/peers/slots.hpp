#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace tickbench {

/// A C library's caller-owned handles, made beforehand in one array, each with its closure right
/// behind it. So a peer pays for no allocation and no std::function, and reads memory in order.
template <class Handle>
class Slots {
 public:
  /// Calls prepare(handle) for each.
  void reserve(std::size_t count, std::size_t closure_bytes, auto prepare) {
    stride_ = sizeof(Handle) + (closure_bytes + alignment - 1) / alignment * alignment;
    bytes_ = std::make_unique_for_overwrite<std::byte[]>(count * stride_);
    next_ = bytes_.get();
    end_ = next_ + count * stride_;
    for (std::byte* slot = next_; slot != end_; slot += stride_) prepare(new (slot) Handle);
  }

  Handle* operator[](std::size_t number) const {
    return reinterpret_cast<Handle*>(bytes_.get() + number * stride_);
  }

  /// Stores the closure in the next slot, going round.
  template <class F>
  Handle* store(F&& task) {
    auto* handle = reinterpret_cast<Handle*>(next_);
    next_ = next_ + stride_ == end_ ? bytes_.get() : next_ + stride_;
    return place(handle, std::forward<F>(task));
  }

  /// A timer's closure is small, and is overwritten rather than destroyed.
  static constexpr std::size_t timer_bytes = 16;
  template <class F>
  requires(sizeof(F) <= timer_bytes &&
           std::is_trivially_copyable_v<F>) Handle* store_timer(std::size_t number, F task) {
    return place((*this)[number], task);
  }

  template <class F>
  static void run_and_destroy(Handle* handle) {
    auto* task = closure<std::decay_t<F>>(handle);
    (*task)();
    std::destroy_at(task);
  }

  /// Runs a copy, since the callback may set its own timer again.
  template <class F>
  static void run_timer(Handle* handle) {
    F copy = *closure<F>(handle);
    copy();
  }

 private:
  static constexpr std::size_t alignment = alignof(Handle);

  template <class F>
  static Handle* place(Handle* handle, F&& task) {
    static_assert(alignof(F) <= alignment);
    new (static_cast<void*>(handle + 1)) std::decay_t<F>(std::forward<F>(task));
    return handle;
  }

  template <class F>
  static F* closure(Handle* handle) {
    return std::launder(reinterpret_cast<F*>(handle + 1));
  }

  std::unique_ptr<std::byte[]> bytes_;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
  std::size_t stride_ = 0;
};

}  // namespace tickbench
