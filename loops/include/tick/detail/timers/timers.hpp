// A loop's timers. Calls are dated here and passed on to the runtime's rules, at once or through
// the journal, which is applied before anything is answered.
#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

#include <tick/detail/timers/journal.hpp>
#include <tick/detail/timers/store.hpp>
#include <tick/detail/timers/timing.hpp>
#include <tick/observer.hpp>
#include <tick/stats.hpp>

namespace tick::detail {

/// Rules own a TimerStore and a Timing, and also have run_due(checkpoint).
template <class R>
concept TimerRules = requires(R& rules, Timer timer, Instant now, bool dropped) {
  { rules.store } -> std::convertible_to<TimerLists&>;
  { rules.timing.wake } -> std::convertible_to<Instant>;
  { rules.on_start(timer, now) } -> std::same_as<ListPlace>;
  // Clearing a timer that waits: whether its list goes if that empties it, and then whether it did.
  { rules.clear_may_drop_list(timer) } -> std::same_as<bool>;
  rules.on_clear(dropped);
  rules.on_clear_unlisted(timer);
  { rules.is_due() } -> std::same_as<bool>;
};

template <TimerRules Rules>
class Timers {
 public:
  static constexpr Phase phase = Phase::timers;

  static Milliseconds js_delay(double ms) { return Rules::js_delay(ms); }

  template <Callback F>
  [[gnu::always_inline]] TimerHandle set(F&& callback, WholeMs delay, bool repeats) {
    const std::uint64_t flags = repeats ? std::uint64_t{TimerSlot::repeats} : 0;
    return add(std::forward<F>(callback), rules_.timing.delay_for(delay),
               rules_.timing.nesting_bits() | flags);
  }

  /// A timeout that the Delay policy has no say in.
  template <Callback F>
  TimerHandle set_alarm(F&& callback, WholeMs delay) {
    return add(std::forward<F>(callback), delay.count, 0);
  }

  [[gnu::always_inline]] void clear(TimerHandle handle) noexcept {
    if (rarely(defers_calls())) {
      if (!TimerLists::owns_something(handle)) return defer({handle, {}, Call::clear});
      catch_up();
    }
    apply({handle, {}, Call::clear});
  }

  /// Returns whether there was such a timer.
  [[gnu::always_inline]] bool refresh(TimerHandle handle) {
    rules_.store.make_room();
    const TimerJournal::Entry entry{handle, rules_.timing.stamp_for(handle.delay), Call::refresh};
    if (!defers_calls()) return apply(entry);
    defer(entry);
    return rules_.store.find(handle) && !journal_.will_clear(handle);
  }

  template <Callback F>
  TimerHandle revive(TimerHandle spent, F&& callback, bool was_unreferenced) {
    if (spent.id == 0 || !Rules::revives(was_unreferenced)) return {};
    return add(std::forward<F>(callback), spent.delay, Rules::flags_after_running);
  }

  void retain(TimerHandle handle) noexcept {
    if (const Timer timer = find(handle)) timer->set(TimerSlot::retained);
  }
  bool pending(TimerHandle handle) noexcept {
    const Timer timer = find(handle);
    return timer && timer.is_waiting();
  }
  bool is_referenced(TimerHandle handle) noexcept {
    const Timer timer = find(handle);
    return timer && timer.is_referenced();
  }
  /// The rules may say that the timer ends instead.
  void set_referenced(TimerHandle handle, bool wanted) {
    const Timer timer = find(handle);
    if (timer && !rules_.set_referenced(timer, wanted)) clear(handle);
  }

  auto& clock() noexcept { return rules_.timing.clock; }
  [[gnu::always_inline]] bool has_referenced() noexcept { return rules().store.has_referenced(); }
  [[gnu::always_inline]] Instant wake() noexcept { return rules().timing.wake; }

  /// For what only one runtime asks of its timers.
  [[gnu::always_inline]] Rules& rules() noexcept {
    catch_up();
    return rules_;
  }

  static void begin() noexcept {}
  [[gnu::always_inline, gnu::flatten]] bool has_batch() { return rules().is_due(); }
  [[gnu::noinline, gnu::flatten]] void drain(auto& checkpoint) {
    const auto at_once = stop_deferring();
    checkpoint.note_work();
    rules_.run_due(checkpoint);
  }

  void for_each_store(auto visit) {
    const auto at_once = stop_deferring();
    visit(rules_.store);
  }
  void count(Stats& stats) {
    stats.timers = rules().store.size();
    stats.loop_delay = rules_.timing.lateness(stats.timers != 0);
  }

 private:
  using Call = TimerJournal::Call;

  template <Callback F>
  [[gnu::always_inline]] TimerHandle add(F&& callback, std::uint32_t delay, std::uint64_t flags) {
    const Instant start = rules_.timing.stamp_for(delay);
    const TimerHandle handle =
        rules_.store.create(std::forward<F>(callback), delay, flags | TimerSlot::referenced);
    // Adding to one of a few lists touches nothing cold, but must not overtake the journal.
    if (defers_calls() && (rules_.store.has_many_lists() || !journal_.empty())) {
      defer({handle, start, Call::start});
    } else {
      apply({handle, start, Call::start});
    }
    return handle;
  }

  /// Returns whether there was such a timer.
  [[gnu::always_inline]] bool apply(const TimerJournal::Entry& entry) noexcept {
    auto& store = rules_.store;
    const Timer timer =
        entry.call == Call::start ? store.known(entry.timer) : store.find(entry.timer);
    if (entry.call != Call::start && !timer) return false;
    if (entry.call == Call::clear) {
      if (timer.is_waiting()) {
        rules_.on_clear(store.unlink_and_drop(timer, rules_.clear_may_drop_list(timer)));
      } else {
        rules_.on_clear_unlisted(timer);
      }
      store.release(timer);
      return true;
    }
    if (entry.call == Call::refresh) {
      if constexpr (requires { rules_.refreshes_in_place(timer, entry.time); }) {
        if (rarely(rules_.refreshes_in_place(timer, entry.time))) return true;
      }
      store.unlink(timer);
    }
    store.insert(timer, entry.time, rules_.on_start(timer, entry.time));
    return true;
  }

  Timer find(TimerHandle handle) noexcept { return rules().store.find(handle); }

  bool defers_calls() const noexcept { return rules_.store.outgrows_cache() && may_defer_; }

  /// While the result lives, calls take effect at once.
  auto stop_deferring() noexcept {
    catch_up();
    return AtExit([this, before = std::exchange(may_defer_, false)] { may_defer_ = before; });
  }

  auto applier() noexcept {
    return [this](const TimerJournal::Entry& entry) __attribute__((always_inline)) {
      apply(entry);
    };
  }

  [[gnu::always_inline]] void defer(const TimerJournal::Entry& entry) noexcept {
    if (rarely(journal_.note(rules_.store, entry))) {
      out_of_line([this] { journal_.advance(rules_.store, applier()); });
    }
  }

  [[gnu::always_inline]] void catch_up() noexcept {
    if (rarely(!journal_.empty()))
      out_of_line([this] { journal_.finish(rules_.store, applier()); });
  }

  Rules rules_;
  bool may_defer_ = true;
  TimerJournal journal_;
};

}  // namespace tick::detail
