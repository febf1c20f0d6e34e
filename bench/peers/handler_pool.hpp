// Asio's "custom memory allocation". Its own cache holds two handlers, so a burst would otherwise
// pay malloc and free for each.
#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <utility>

namespace tickbench {

/// Free lists by size, for one thread.
class HandlerPool {
 public:
  template <class T>
  void* take() {
    Free*& list = list_for<T>();
    if (list == nullptr) return arena_.allocate(words<T>() * sizeof(Free), alignof(Free));
    return std::exchange(list, list->next);
  }

  template <class T>
  void give_back(void* block) {
    list_for<T>() = new (block) Free{list_for<T>()};
  }

 private:
  struct Free {
    Free* next;
  };

  template <class T>
  static constexpr std::size_t words() {
    static_assert(alignof(T) <= alignof(Free));
    return (sizeof(T) + sizeof(Free) - 1) / sizeof(Free);
  }

  template <class T>
  Free*& list_for() {
    return std::get<words<T>()>(lists_);
  }

  std::array<Free*, 64> lists_{};
  std::pmr::monotonic_buffer_resource arena_;
};

/// Asio allocates one operation at a time.
template <class T>
struct HandlerAllocator {
  using value_type = T;

  explicit HandlerAllocator(HandlerPool* source) : pool(source) {}
  template <class Other>
  HandlerAllocator(const HandlerAllocator<Other>& other) : pool(other.pool) {}

  T* allocate(std::size_t /*one*/) { return static_cast<T*>(pool->take<T>()); }
  void deallocate(T* block, std::size_t /*one*/) { pool->give_back<T>(block); }
  bool operator==(const HandlerAllocator&) const = default;

  HandlerPool* pool;
};

template <class F>
struct PooledHandler {
  using allocator_type = HandlerAllocator<void>;

  allocator_type get_allocator() const { return allocator_type(pool); }
  void operator()(auto... results) { handler(results...); }

  HandlerPool* pool;
  F handler;
};

}  // namespace tickbench
