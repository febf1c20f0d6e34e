// How a loop finds which of its timer lists, one for each delay, is due first.
#pragma once

#include <concepts>
#include <cstddef>

#include <tick/eager_heap.hpp>
#include <tick/lazy_heap.hpp>
#include <tick/timer_wheel.hpp>

namespace tick {

/// Keeps lists sorted by their head's `time`, then its `list.order`. A head whose order is 0 has
/// been dropped. Only reserve() may throw or allocate.
///
/// Whether a call opens or drops a list is hard to predict, so add() and remove() are always
/// called, and do nothing unless `wanted`.
template <class O>
concept TimerOrder = std::default_initializable<O> &&
    requires(O& order, const detail::TimerSlots& heads, detail::SlotIndex list, bool wanted,
             std::size_t lists) {
  // Room for this many heads, dropped ones included. It may be less than before.
  order.reserve(heads, lists);
  order.add(heads, list, wanted);
  order.remove(heads, list, wanted);
  // The head has a new time and order.
  order.move(heads, list);
  // The dropped heads are about to be freed.
  order.forget_dropped(heads);
  // no_slot if there is no list.
  { order.first(heads) } -> std::same_as<detail::SlotIndex>;
};

}  // namespace tick
