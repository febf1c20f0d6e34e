// Timer calls that have been accepted but not yet applied to the lists.
//
// Once timers outgrow the cache, each call misses it several times, and reading the clock keeps the
// processor from overlapping one call's misses with the next's. So the calls are dated and noted,
// and applied in the same order a few dozen at a time, after fetching what they will touch. The
// loop catches up before it looks at any timer, so nothing else can tell.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <utility>

#include <tick/detail/timer_lists.hpp>

namespace tick::detail {

class TimerJournal {
 public:
  enum class Call : std::uint8_t { start, clear, refresh };

  struct Entry {
    TimerHandle timer;
    Instant time;
    Call call;
  };

  bool empty() const noexcept { return size_ == 0; }

  /// Returns whether the journal is now full.
  [[gnu::always_inline]] bool note(const TimerLists& lists, Call call, TimerHandle timer,
                                   Instant time) noexcept {
    if (call != Call::start) lists.prefetch_slot(timer.slot);
    lists.prefetch_bucket(timer.delay);
    entries_[size_] = {timer, time, call};
    return ++size_ == entries_.size();
  }

  /// Empties the journal. The entries are valid until the next note().
  std::span<const Entry> take(const TimerLists& lists) noexcept {
    const std::span<const Entry> entries(entries_.data(), std::exchange(size_, 0));
    for (const Entry& entry : entries) {
      if (entry.call != Call::start) lists.prefetch_neighbours(entry.timer);
      if (entry.call != Call::clear) lists.prefetch_list(entry.timer.delay);
    }
    return entries;
  }

 private:
  std::size_t size_ = 0;
  std::array<Entry, TimerLists::deferred_calls> entries_;
};

}  // namespace tick::detail
