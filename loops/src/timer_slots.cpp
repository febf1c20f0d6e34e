#include <tick/detail/timer_slots.hpp>

#include <algorithm>
#include <memory>
#include <new>

namespace tick::detail {

TimerSlots::~TimerSlots() {
  for (TimerSlot* chunk : chunks_) {
    if (chunk != nullptr) pages_.give_back(Pages::page_of(chunk));
  }
}

std::uint64_t TimerSlots::all_free(std::size_t group) noexcept {
  const std::size_t first = group % chunk_groups * group_slots;
  if (first + group_slots <= chunk_slots) return ~std::uint64_t{};
  return first < chunk_slots ? (std::uint64_t{1} << (chunk_slots - first)) - 1 : 0;
}

void TimerSlots::grow() {
  while (first_gap_ < chunks_.size() && chunks_[first_gap_] != nullptr) ++first_gap_;
  if (first_gap_ == chunks_.size()) {
    if (limit() + chunk_indices >= no_slot) throw std::bad_alloc();
    free_bits_.resize((first_gap_ + 1) * chunk_groups);
    open_groups_.resize(free_bits_.size());
    chunks_.emplace_back();
    limit_ += chunk_indices;
  }
  chunks_[first_gap_] = reinterpret_cast<TimerSlot*>(pages_.take() + 1);
  std::uninitialized_value_construct_n(chunks_[first_gap_], chunk_slots);
  for (std::uint32_t left = chunk_groups; left-- > 0;) {
    const auto group = static_cast<std::uint32_t>(first_gap_ * chunk_groups + left);
    free_bits_[group] = all_free(group);
    if (free_bits_[group] != 0) open_groups_[open_count_++] = group;
  }
  available_ += chunk_slots;
  allocated_ += chunk_slots;
}

void TimerSlots::trim() noexcept {
  // One chunk's worth stays, because a running interval counts on room for its next run.
  for (std::size_t chunk = chunks_.size(); chunk-- > 0 && available_ / 2 >= chunk_slots;) {
    std::uint64_t* groups = &free_bits_[chunk * chunk_groups];
    std::uint32_t free_slots = 0;
    for (std::size_t group = 0; group < chunk_groups; ++group)
      free_slots += std::popcount(groups[group]);
    if (free_slots < chunk_slots) continue;
    std::fill_n(groups, chunk_groups, 0);
    pages_.give_back(Pages::page_of(std::exchange(chunks_[chunk], nullptr)));

    available_ -= chunk_slots;
    allocated_ -= chunk_slots;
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
