// A timer list's place among the others, copied out of its head so that comparing is no cache miss.
#pragma once

#include <cstdint>

#include <tick/detail/timers/slots.hpp>

namespace tick::detail {

struct ListRank {
  static ListRank of(const TimerSlots& heads, SlotIndex list) noexcept {
    return {heads[list].time, heads[list].list.order, list};
  }

  /// Without a branch, which random times would mispredict.
  bool operator<(const ListRank& other) const noexcept {
    return time.count() < other.time.count() + static_cast<int>(order < other.order);
  }

  /// False once the list has been dropped or moved.
  bool is_current(const TimerSlots& heads) const noexcept {
    return heads[list].is_list() && heads[list].list.order == order;
  }

  Instant time;
  std::uint64_t order;
  SlotIndex list;
};

}  // namespace tick::detail
