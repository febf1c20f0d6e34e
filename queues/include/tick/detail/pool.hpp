// An allocator for one thread's small objects, by size class.
// Each page keeps its own free list. One list per class would be a little simpler, but it loses
// locality once frees have shuffled it, and cannot tell when a page may be given back.
#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <concepts>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include <tick/detail/large_blocks.hpp>
#include <tick/detail/pages.hpp>

namespace tick::detail {

class Pool : Pinned {
 public:
  Pool() = default;
  ~Pool() { flush(); }

  /// `bytes` is a multiple of `align`, as every sizeof is.
  [[gnu::always_inline]] void* allocate(std::size_t bytes, std::size_t align) {
    if (bytes > largest_slot || align > slot_align) return allocate_large(bytes, align);
    Slot*& ready = ready_slots(bytes);
    Slot* slot = std::exchange(ready, ready->next);
    unpoison(slot, bytes);
    return slot;
  }

  /// Makes sure that the next small allocation of this size cannot fail.
  void reserve(std::size_t bytes) {
    if (bytes <= largest_slot) ready_slots(bytes);
  }

  template <class T, class... Args>
  requires std::constructible_from<T, Args...>
  [[gnu::always_inline]] T* create(Args&&... args) {
    static_assert(alignof(T) < Pages::page_bytes);
    void* memory = allocate(round_up(sizeof(T), sizeof(Slot)), alignof(T));
    try {
      return ::new (memory) T(std::forward<Args>(args)...);
    } catch (...) {
      free(memory);
      throw;
    }
  }

  template <std::destructible T>
  static void destroy(T* object) noexcept {
    object->~T();
    free(object);
  }

  [[gnu::always_inline]] static void free(void* memory) noexcept {
    Page& page = page_of(memory);
    page.freed = ::new (memory) Slot{page.freed};
    poison(page.freed + 1, page.slot_bytes - sizeof(Slot));
    if (rarely(--page.frees_to_refile == 0)) page.owner->refile(page);
  }

  static Pool& owner_of(const void* memory) noexcept { return *page_of(memory).owner; }

  Pages& pages() noexcept { return pages_; }
  std::size_t spare_bytes() const noexcept { return pages_.spare_bytes() + large_.spare_bytes(); }

  void trim() noexcept {
    flush();
    pages_.trim();
    large_.trim();
  }

  /// Visits every allocation. The visitor must not allocate or free.
  template <std::invocable<void*> Visitor>
  void for_each(Visitor visit) {
    flush();
    if (pages_in_use_ == 0) return;
    const auto visit_list = [&](Page* page) {
      for (; page != nullptr; page = page->next) {
        const auto slot_at = [&](std::size_t index) {
          return page->slots + index * page->slot_bytes;
        };
        std::bitset<Pages::page_bytes / sizeof(Slot)> is_free;
        for (Slot* slot = page->freed; slot != nullptr; slot = slot->next) {
          is_free[(reinterpret_cast<std::byte*>(slot) - page->slots) / page->slot_bytes] = true;
        }
        for (std::size_t index = 0; index < page->capacity; ++index) {
          if (!is_free[index]) visit(slot_at(index));
        }
      }
    };
    visit_list(full_);
    for (Page* first : partial_) visit_list(first);
  }

  /// For a pool that its objects outlive the owner of: `dispose` is called once all are freed.
  void when_unused(void (*dispose)(Pool&)) noexcept {
    flush();
    dispose_ = dispose;
    if (pages_in_use_ == 0) dispose(*this);
  }

 private:
  struct Slot {
    Slot* next;
  };

  struct Page {
    Pages::Header header;  // Has no segment when the page is one large allocation.
    Pool* owner;
    Slot* freed;                  // Null exactly while the page is on the `full_` list.
    std::size_t frees_to_refile;  // 1 there, else the slots in use or waiting in `ready_`.
    std::size_t slot_bytes;
    std::size_t capacity;
    std::byte* slots;
    Page* next = nullptr;
    Page** link = nullptr;
  };

  static constexpr std::size_t slot_align = 64;
  static constexpr std::size_t header_bytes = round_up(sizeof(Page), slot_align);
  static constexpr std::size_t largest_exact = 256;
  static constexpr std::size_t largest_slot = 8064;  // Two to a page.
  static constexpr std::array<std::size_t, 9> coarse_sizes{384,  512,  768,  1024,        1472,
                                                           1984, 2688, 4032, largest_slot};
  static constexpr std::size_t exact_classes = largest_exact / sizeof(Slot);
  static constexpr std::size_t classes = exact_classes + coarse_sizes.size();

  static constexpr std::size_t class_of(std::size_t bytes) {
    if (bytes <= largest_exact) return (bytes - 1) / sizeof(Slot);
    std::size_t coarse = 0;
    while (coarse_sizes[coarse] < bytes) ++coarse;
    return exact_classes + coarse;
  }

  static constexpr std::size_t bytes_of(std::size_t size_class) {
    return size_class < exact_classes ? (size_class + 1) * sizeof(Slot)
                                      : coarse_sizes[size_class - exact_classes];
  }

  static Page& page_of(const void* memory) {
    return *reinterpret_cast<Page*>(Pages::page_of(memory));
  }

  static void link(Page& page, Page*& first) {
    page.next = std::exchange(first, &page);
    page.link = &first;
    if (page.next != nullptr) page.next->link = &page.next;
  }

  static void unlink(Page& page) {
    *page.link = page.next;
    if (page.next != nullptr) page.next->link = page.link;
  }

  [[gnu::always_inline]] Slot*& ready_slots(std::size_t bytes) {
    const std::size_t size_class = class_of(bytes);
    if (ready_[size_class] == nullptr) [[unlikely]] {
      refill(size_class);
    }
    return ready_[size_class];
  }

  [[gnu::noinline]] void refill(std::size_t size_class) {
    if (Page* page = partial_[size_class]) {
      unlink(*page);
      link(*page, full_);
      page->frees_to_refile = 1;
      ready_[size_class] = std::exchange(page->freed, nullptr);
      return;
    }
    const std::size_t bytes = bytes_of(size_class);
    const std::size_t capacity = (Pages::page_bytes - header_bytes) / bytes;
    Pages::Header* memory = pages_.take();
    std::byte* slot = start_page(memory, *memory, header_bytes, bytes, capacity);
    ready_[size_class] = reinterpret_cast<Slot*>(slot);
    for (std::size_t left = capacity; left-- > 0; slot += bytes) {
      ::new (slot) Slot{left > 0 ? reinterpret_cast<Slot*>(slot + bytes) : nullptr};
      poison(slot + sizeof(Slot), bytes - sizeof(Slot));
    }
  }

  [[gnu::noinline]] void* allocate_large(std::size_t bytes, std::size_t align) {
    const std::size_t offset = round_up(header_bytes, align);
    return start_page(large_.take(offset + bytes), {}, offset, bytes, 1);
  }

  std::byte* start_page(void* memory, Pages::Header header, std::size_t offset, std::size_t bytes,
                        std::size_t capacity) {
    std::byte* slots = static_cast<std::byte*>(memory) + offset;
    link(*::new (memory) Page{header, this, nullptr, 1, bytes, capacity, slots}, full_);
    ++pages_in_use_;
    return slots;
  }

  [[gnu::noinline]] void refile(Page& page) noexcept {
    unlink(page);
    if (const bool was_full = page.freed->next == nullptr; was_full && page.capacity > 1) {
      page.frees_to_refile = page.capacity - 1;
      return link(page, partial_[class_of(page.slot_bytes)]);
    }
    if (page.header.segment != nullptr) {
      pages_.give_back(&page.header);
    } else {
      large_.give_back(&page, page.slots + page.slot_bytes - reinterpret_cast<std::byte*>(&page));
    }
    if (--pages_in_use_ == 0 && dispose_ != nullptr) dispose_(*this);
  }

  /// Returns the slots waiting in `ready_` to their pages.
  [[gnu::noinline]] void flush() noexcept {
    if (pages_in_use_ == 0) return;
    for (Slot*& ready : ready_) {
      while (ready != nullptr) free(std::exchange(ready, ready->next));
    }
  }

  Pages pages_;
  LargeBlocks large_;
  std::array<Slot*, classes> ready_{};
  std::array<Page*, classes> partial_{};
  Page* full_ = nullptr;
  std::size_t pages_in_use_ = 0;
  void (*dispose_)(Pool&) = nullptr;
};

/// A callable kept in a pool. It stands in for one that is too large to store in place, or whose
/// constructor may throw and so must finish before its container changes.
template <std::invocable F>
class Pooled {
 public:
  template <class From>
  requires std::constructible_from<F, From> Pooled(Pool& pool, From&& from)
      : callable_(pool.create<F>(std::forward<From>(from))) {}
  Pooled(Pooled&& other) noexcept : callable_(std::exchange(other.callable_, nullptr)) {}
  ~Pooled() {
    if (callable_ != nullptr) Pool::destroy(callable_);
  }
  void operator()() { static_cast<void>((*callable_)()); }

 private:
  F* callable_;
};

}  // namespace tick::detail
