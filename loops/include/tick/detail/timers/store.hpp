// The timer lists, kept in order of time. A loop's timer rules decide what a list's time and order
// are, and when it is dropped.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <tick/detail/timers/lists.hpp>
#include <tick/timer_order.hpp>

namespace tick::detail {

/// Where a list goes among the others if it is new. The order is never 0.
struct ListPlace {
  Instant time;
  std::uint64_t order;
};

template <TimerOrder Order>
class TimerStore : public TimerLists {
 public:
  /// After this, a timer and the lists of every deferred call and of a running interval can be
  /// added without failing.
  [[gnu::always_inline]] void make_room() {
    if (slots_.available() <= headroom || list_room_ < headroom) [[unlikely]] {
      grow();
    }
  }

  /// Makes a timer that is in no list yet, and room for its list.
  template <Callback F>
  [[gnu::always_inline]] TimerHandle create(F&& callback, std::uint32_t delay,
                                            std::uint64_t flags) {
    if constexpr (FitsInSlot<F>) {
      make_room();
      return place(std::forward<F>(callback), delay, flags);
    } else {
      return create(Pooled<std::decay_t<F>>(closures_, std::forward<F>(callback)), delay, flags);
    }
  }

  /// Puts a timer at the back of the list for its delay, or of the one with this key.
  [[gnu::always_inline]] void insert(Timer timer, Instant start, ListPlace if_new) noexcept {
    insert(timer, start, if_new, timer.delay);
  }
  [[gnu::always_inline]] void insert(Timer timer, Instant start, ListPlace if_new,
                                     ListKey key) noexcept {
    SlotIndex list = head_for(key);
    if (rarely(list == no_slot)) list = add_head(key);
    const bool is_new = slots_[list].list.order == 0;
    // With few delays in use a list is open nearly always, and the branch is the cheaper way.
    if (has_many_lists() || is_new) {
      TimerSlot& head = choose(is_new, slots_[list]);
      head.time = if_new.time;
      head.list.order = if_new.order;
      open_lists_ += static_cast<std::size_t>(is_new);
      order_.add(slots_, list, is_new);
    }
    append(list, timer, start);
  }

  /// The list must be empty.
  [[gnu::always_inline]] void drop_list(SlotIndex list, bool wanted = true) noexcept {
    order_.remove(slots_, list, wanted);
    choose(wanted, slots_[list]).list.order = 0;
    open_lists_ -= static_cast<std::size_t>(wanted);
  }

  /// unlink() for a timer that is in a list, which is dropped if `may_drop` and that emptied it.
  /// Returns whether it was.
  [[gnu::always_inline]] bool unlink_and_drop(Timer timer, bool may_drop) noexcept {
    const SlotIndex next = timer->next;
    const bool drop = (static_cast<int>(timer->previous == next) & static_cast<int>(may_drop)) != 0;
    unlink(timer);
    drop_list(next, drop);
    return drop;
  }

  /// Gives a list a new place among the lists.
  void move_list(SlotIndex list, ListPlace place) noexcept {
    slots_[list].time = place.time;
    slots_[list].list.order = place.order;
    order_.move(slots_, list);
  }

  /// The list with the lowest time, then the lowest order; no_slot if there is none.
  SlotIndex first_list() noexcept { return order_.first(slots_); }

  void trim() {
    forget_dropped();
    slots_.trim();
    closures_.trim();
    if (const std::size_t enough = std::bit_ceil(2 * open_lists_ + fewest_lists);
        enough < list_capacity()) {
      resize_for_lists(enough);
      order_.reserve(slots_, enough);
    }
  }

 private:
  void forget_dropped() noexcept {
    order_.forget_dropped(slots_);
    free_dropped_heads();
  }

  [[gnu::noinline]] void grow() {
    if (list_room_ < headroom) {
      if (2 * (open_lists_ + headroom) > list_capacity()) {
        const std::size_t capacity = std::max(fewest_lists, 2 * list_capacity());
        order_.reserve(slots_, capacity);
        resize_for_lists(capacity);
      } else {
        forget_dropped();
      }
    }
    if (slots_.available() <= headroom) slots_.grow();
  }

  Order order_;
};

}  // namespace tick::detail
