#include <tick/detail/timer_slots.hpp>

#include <algorithm>
#include <new>

namespace tick::detail {

void TimerSlots::grow() {
  while (first_gap_ < chunks_.size() && chunks_[first_gap_] != nullptr) ++first_gap_;
  if (first_gap_ == chunks_.size()) {
    if (limit() + chunk_slots >= no_slot) throw std::bad_alloc();
    free_bits_.resize((first_gap_ + 1) * chunk_groups);
    open_groups_.resize(free_bits_.size());
    chunks_.emplace_back();
  }
  chunks_[first_gap_] = std::make_unique<Chunk>();
  for (std::uint32_t left = chunk_groups; left-- > 0;) {
    const auto group = static_cast<std::uint32_t>(first_gap_ * chunk_groups + left);
    free_bits_[group] = ~std::uint64_t{};
    open_groups_[open_count_++] = group;
  }
  available_ += chunk_slots;
  allocated_ += chunk_slots;
}

void TimerSlots::trim() noexcept {
  // One chunk's worth stays, because a running interval counts on room for its next run.
  for (std::size_t chunk = chunks_.size(); chunk-- > 0 && available_ / 2 >= chunk_slots;) {
    const auto groups = free_bits_.begin() + static_cast<std::ptrdiff_t>(chunk * chunk_groups);
    if (std::count(groups, groups + chunk_groups, ~std::uint64_t{}) < chunk_groups) continue;
    std::fill_n(groups, chunk_groups, 0);
    chunks_[chunk].reset();
    available_ -= chunk_slots;
    allocated_ -= chunk_slots;
  }
  open_count_ = 0;
  for (auto group = static_cast<std::uint32_t>(free_bits_.size()); group-- > 0;) {
    if (free_bits_[group] != 0) open_groups_[open_count_++] = group;
  }
  first_gap_ = 0;
  kept_by_trim_ = available_;
}

}  // namespace tick::detail
