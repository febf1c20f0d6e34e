// Timer calls that have been accepted but not yet applied to the lists.
//
// Once timers outgrow the cache, each call misses it several times, and reading the clock keeps the
// processor from overlapping one call's misses with the next's. Prefetches do overlap. So calls are
// dated and noted, and move through three stages in groups: fetch the timer, fetch what it links
// to, apply. Timers catches up before it answers anything, so nothing else can tell.
#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

#include <tick/detail/timers/lists.hpp>

namespace tick::detail {

class TimerJournal {
 public:
  enum class Call : std::uint8_t { start, clear, refresh };

  struct Entry {
    TimerHandle timer;
    Instant time;
    Call call;
  };

  TimerJournal() {}  // NOLINT(modernize-use-equals-default): the union forbids it.

  bool empty() const noexcept { return noted_ == 0; }

  /// Returns whether that filled a group, which calls for advance().
  [[gnu::always_inline]] bool note(const TimerLists& lists, const Entry& entry) noexcept {
    if (entry.call != Call::start) lists.prefetch_timer(entry.timer.slot);
    if (entry.call != Call::clear) lists.prefetch_bucket(entry.timer.delay);
    ::new (&at(noted_)) Entry{entry.timer, entry.time, entry.call};
    return ++noted_ % group == 0;
  }

  /// Pure, so that a caller who ignores the answer does not pay for it.
  [[gnu::pure, gnu::noinline]] bool will_clear(TimerHandle timer) const noexcept {
    for (std::size_t place = applied_; place != noted_; ++place) {
      const Entry& entry = entries_[place % TimerLists::deferred_calls];
      if (entry.call == Call::clear && entry.timer == timer) return true;
    }
    return false;
  }

  template <std::invocable<const Entry&> Apply>
  [[gnu::always_inline]] void advance(const TimerLists& lists, Apply apply) noexcept {
    const std::size_t ready = fetched_;
    fetch_up_to(noted_ - group, lists);
    apply_up_to(ready, lists, apply);
  }

  template <std::invocable<const Entry&> Apply>
  [[gnu::always_inline]] void finish(const TimerLists& lists, Apply apply) noexcept {
    fetch_up_to(noted_, lists);
    apply_up_to(noted_, lists, apply);
    noted_ = fetched_ = applied_ = 0;
  }

 private:
  static constexpr std::size_t group = TimerLists::deferred_calls / 4;

  Entry& at(std::size_t place) noexcept { return entries_[place % TimerLists::deferred_calls]; }

  [[gnu::always_inline]] void fetch_up_to(std::size_t end, const TimerLists& lists) noexcept {
    for (std::size_t place = std::exchange(fetched_, end); place != end; ++place) {
      const Entry& entry = at(place);
      if (entry.call != Call::start) lists.prefetch_neighbours(entry.timer.slot);
      if (entry.call != Call::clear) lists.prefetch_list(entry.timer.delay);
    }
  }

  [[gnu::always_inline]] void apply_up_to(std::size_t end, const TimerLists& lists,
                                          auto apply) noexcept {
    const std::size_t first = std::exchange(applied_, end);
    for (std::size_t place = first; lists.has_cold_list_ends() && place != end; ++place) {
      if (at(place).call != Call::clear) lists.prefetch_last(at(place).timer.delay);
    }
    for (std::size_t place = first; place != end; ++place) apply(at(place));
  }

  // Counts of calls since the journal was last empty.
  std::size_t noted_ = 0;
  std::size_t fetched_ = 0;
  std::size_t applied_ = 0;
  union {  // Leaves them uninitialised, which a new loop would otherwise spend time on.
    Entry entries_[TimerLists::deferred_calls];
  };
};

}  // namespace tick::detail
