// Aligned pages of one size, recycled until trim() gives them back.
// Aligned, so that any pointer into a page finds the page's header by masking. They come in
// segments that grow with the total. The first megabyte is from the heap. Past that a segment is
// one huge page, which spares a large burst 511 of every 512 page faults and most TLB misses.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>

#include <tick/detail/huge_page.hpp>
#include <tick/detail/support.hpp>

namespace tick::detail {

class Pages : Pinned {
  struct Segment;

 public:
  static constexpr std::size_t page_bytes = 16384;

  /// The start of every page. The rest of the page is its user's.
  struct Header {
    Segment* segment;
    Header* next;  // The next spare page, or whatever the page's user likes.
  };

  Pages() = default;
  ~Pages() { trim(); }

  static Header* page_of(const void* inside) {
    auto* byte = static_cast<std::byte*>(const_cast<void*>(inside));
    return reinterpret_cast<Header*>(byte - reinterpret_cast<std::uintptr_t>(byte) % page_bytes);
  }

  Header* take() {
    Header* page = spare_ != nullptr ? std::exchange(spare_, spare_->next) : carve();
    if (page->segment->in_use++ == 0) idle_pages_ -= page->segment->pages;
    unpoison(page, page_bytes);
    prefetch(spare_);
    return page;
  }

  void give_back(Header* page) noexcept {
    poison(page + 1, page_bytes - sizeof(Header));
    if (--page->segment->in_use == 0) idle_pages_ += page->segment->pages;
    page->next = std::exchange(spare_, page);
  }

  /// Pages lie in no order, so the processor cannot tell which comes next. Once they outgrow the
  /// cache, whoever goes through them fetches one ahead.
  [[gnu::always_inline]] void prefetch(const Header* page) const noexcept {
    if (held_pages_ < cached_pages || page == nullptr) return;
    for (std::size_t line = 0; line < page_bytes; line += 64) {
      __builtin_prefetch(reinterpret_cast<const std::byte*>(page) + line);
    }
  }

  std::size_t spare_bytes() const noexcept { return idle_pages_ * page_bytes; }

  [[gnu::noinline]] void trim() noexcept {
    for (Header** link = &spare_; *link != nullptr;) {
      if ((*link)->segment->in_use == 0) {
        *link = (*link)->next;
      } else {
        link = &(*link)->next;
      }
    }
    for (Segment** link = &segments_; *link != nullptr;) {
      if ((*link)->in_use == 0) {
        held_pages_ -= (*link)->pages;
        delete std::exchange(*link, (*link)->older);
      } else {
        link = &(*link)->older;
      }
    }
    idle_pages_ = 0;
  }

 private:
  static constexpr std::size_t huge_pages = huge_page_bytes / page_bytes;
  static constexpr std::size_t cached_pages = 1024;

  struct Segment : Pinned {
    Segment(std::size_t count, Segment* previous) : pages(count), older(previous) {
      memory = static_cast<std::byte*>(
          pages == huge_pages ? map_huge_page()
                              : ::operator new (pages* page_bytes, std::align_val_t{page_bytes}));
    }
    ~Segment() {
      unpoison(memory, pages * page_bytes);
      if (pages == huge_pages) {
        unmap_huge_page(memory);
      } else {
        ::operator delete (memory, std::align_val_t{page_bytes});
      }
    }

    std::byte* memory;
    std::size_t pages;
    Segment* older;
    std::size_t carved = 0;  // Pages past this one are untouched, so they cost no real memory.
    std::size_t in_use = 0;
  };

  [[gnu::noinline]] Header* carve() {
    if (segments_ == nullptr || segments_->carved == segments_->pages) {
      const bool small = held_pages_ < huge_pages / 2;
      segments_ =
          new Segment(small ? std::max<std::size_t>(held_pages_, 1) : huge_pages, segments_);
      held_pages_ += segments_->pages;
      idle_pages_ += segments_->pages;
    }
    return new (segments_->memory + segments_->carved++ * page_bytes) Header{segments_, nullptr};
  }

  Header* spare_ = nullptr;
  Segment* segments_ = nullptr;
  std::size_t held_pages_ = 0;
  std::size_t idle_pages_ = 0;  // In segments with no page in use.
};

}  // namespace tick::detail
