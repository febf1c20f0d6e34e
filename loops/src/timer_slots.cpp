#include <tick/detail/timers/slots.hpp>

#include <algorithm>
#include <cstring>
#include <new>
#include <span>

namespace tick::detail {
namespace {

/// Stands in for every trimmed page, so that a stale handle needs no further check.
alignas(TimerSlot) constexpr std::byte free_slots[Pages::page_bytes]{};

}  // namespace

TimerSlots::~TimerSlots() {
  for (std::size_t page = 0; page < origins_.size(); ++page) {
    if (!is_trimmed(page)) pages_.give_back(Pages::page_of(&first_of(page)));
  }
}

void TimerSlots::place(std::size_t page, const void* first_slot) noexcept {
  origins_[page] = std::bit_cast<std::uintptr_t>(first_slot) - page * Pages::page_bytes;
}

bool TimerSlots::is_trimmed(std::size_t page) const noexcept {
  return static_cast<const void*>(&first_of(page)) == free_slots;
}

void TimerSlots::grow() {
  while (first_gap_ < origins_.size() && !is_trimmed(first_gap_)) ++first_gap_;
  if (first_gap_ == origins_.size()) {
    if (limit_ >= no_slot - page_words) throw std::bad_alloc();
    free_bits_.resize((first_gap_ + 1) * page_groups);
    open_groups_.resize(free_bits_.size());
    origins_.emplace_back();
    place(first_gap_, free_slots);
    limit_ += page_words;
  }
  void* slots = pages_.take() + 1;
  std::memset(slots, 0, Pages::page_bytes - sizeof(Pages::Header));
  place(first_gap_, slots);
  for (std::uint32_t left = page_groups; left-- > 0;) {
    const auto group = static_cast<std::uint32_t>(first_gap_ * page_groups + left);
    free_bits_[group] = all_free;
    open_groups_[open_count_++] = group;
  }
  available_ += page_slots;
  allocated_ += page_slots;
}

void TimerSlots::trim() noexcept {
  // One page's worth stays, because a running interval counts on room for its next run.
  for (std::size_t page = origins_.size(); page-- > 0 && available_ / 2 >= page_slots;) {
    const auto groups = std::span(free_bits_).subspan(page * page_groups, page_groups);
    if (std::ranges::count(groups, all_free) != page_groups) continue;
    std::ranges::fill(groups, 0);
    pages_.give_back(Pages::page_of(&first_of(page)));
    place(page, free_slots);
    available_ -= page_slots;
    allocated_ -= page_slots;
  }
  pages_.trim();
  open_count_ = 0;
  for (auto group = static_cast<std::uint32_t>(free_bits_.size()); group-- > 0;) {
    if (free_bits_[group] != 0) open_groups_[open_count_++] = group;
  }
  first_gap_ = 0;
  kept_by_trim_ = available_;
}

}  // namespace tick::detail
