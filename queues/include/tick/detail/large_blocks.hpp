// Blocks for objects that are too large to share a page, recycled until trim() gives them back.
// They are aligned as pages are, so that a Pool finds their header in the same way.
#pragma once

#include <bit>
#include <cstddef>
#include <new>
#include <utility>
#include <vector>

#include <tick/detail/pages.hpp>

namespace tick::detail {

class LargeBlocks : Pinned {
 public:
  LargeBlocks() = default;
  ~LargeBlocks() { trim(); }

  void* take(std::size_t bytes) {
    const auto [index, rounded] = size_class(bytes);
    if (index >= spare_.size()) spare_.resize(index + 1);
    Spare*& first = spare_[index];
    if (first == nullptr) return ::operator new(rounded, alignment);
    spare_bytes_ -= rounded;
    unpoison(first, rounded);
    return std::exchange(first, first->next);
  }

  /// `bytes` is what take() was asked for.
  void give_back(void* block, std::size_t bytes) noexcept {
    const auto [index, rounded] = size_class(bytes);
    spare_[index] = ::new (block) Spare{spare_[index]};
    spare_bytes_ += rounded;
  }

  std::size_t spare_bytes() const noexcept { return spare_bytes_; }

  void trim() noexcept {
    for (Spare*& first : spare_) {
      while (first != nullptr) ::operator delete(std::exchange(first, first->next), alignment);
    }
    spare_bytes_ = 0;
  }

 private:
  struct Spare {
    Spare* next;
  };

  struct SizeClass {
    std::size_t index;
    std::size_t bytes;
  };

  static constexpr std::align_val_t alignment{Pages::page_bytes};

  /// Eight classes to each doubling, so at most an eighth is wasted.
  static SizeClass size_class(std::size_t bytes) noexcept {
    const auto shift = static_cast<std::size_t>(std::bit_width((bytes - 1) / 16));
    const std::size_t steps = ((bytes - 1) >> shift) + 1;
    return {8 * shift + steps, steps << shift};
  }

  std::vector<Spare*> spare_;
  std::size_t spare_bytes_ = 0;
};

}  // namespace tick::detail
