// The default TimerOrder. Most timers are cleared long before they are due, so a list joins the
// heap only when somebody asks which is first, and a dropped one leaves only when it gets in the
// way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <tick/detail/timers/list_rank.hpp>

namespace tick {

class LazyHeap {
  using Heads = detail::TimerSlots;
  using SlotIndex = detail::SlotIndex;

 public:
  void reserve(const Heads& heads, std::size_t lists);

  [[gnu::always_inline]] void add(const Heads& heads, SlotIndex list, bool wanted) noexcept {
    std::uint32_t& is_unfiled = heads[list].list.place;
    const auto joins = static_cast<std::uint32_t>(wanted) & ~is_unfiled;
    unfiled_[unfiled_count_] = list;
    unfiled_count_ += joins;
    is_unfiled |= joins;
  }

  static void remove(const Heads& /*heads*/, SlotIndex /*list*/, bool /*wanted*/) noexcept {}
  void move(const Heads& heads, SlotIndex list) noexcept;
  void forget_dropped(const Heads& heads) noexcept;

  SlotIndex first(const Heads& heads) noexcept {
    if (unfiled_count_ == 0 && !heap_.empty() && heap_[0].is_current(heads)) return heap_[0].list;
    return file_lists(heads);
  }

 private:
  SlotIndex file_lists(const Heads& heads) noexcept;
  void sweep(const Heads& heads) noexcept;
  void replace_first(detail::ListRank rank) noexcept;

  std::vector<SlotIndex> unfiled_;
  std::size_t unfiled_count_ = 0;
  std::vector<detail::ListRank> heap_;  // Has stale entries too.
  std::size_t sweep_above_ = 0;
};

}  // namespace tick
