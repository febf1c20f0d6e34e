// Node's checkpoint: ticks, then jobs, then rejections. Rule names such as N1 are those of
// docs/ordering.md.
#pragma once

#include <concepts>
#include <exception>
#include <utility>

#include <tick/detail/core/checkpoint.hpp>

namespace tick::detail {

/// Says which of the rejections on the list are reported. begin() comes before the first that
/// has no handler.
template <class R>
concept RejectionRule = requires(const StateList& rejections, const State& rejection) {
  R::begin(rejections);
  { R::reports(rejection) } -> std::same_as<bool>;
};

/// C13
struct ReportUnhandledAtStart {
  static void begin(const StateList& rejections) noexcept {
    for (State* state = rejections.first(); state != nullptr; state = state->next) {
      state->flags &= ~State::overdue;
      if ((state->flags & State::handled) == 0) state->flags |= State::overdue;
    }
  }
  static bool reports(const State& state) noexcept { return (state.flags & State::overdue) != 0; }
};

template <Choices P, RejectionRule Rejections>
class NodeCheckpointRules {
 public:
  static constexpr bool follows_a_throw = false;  // N11

  typename P::Queue ticks;

  bool is_idle() const noexcept { return ticks.empty(); }

  /// Most checkpoints have a tick or two and nothing else.
  [[gnu::always_inline]] bool begin(auto& checkpoint) {
    return !are_ticks_next() || checkpoint.watches_for_stalls() || run_ticks(checkpoint);
  }

  bool drain(auto& checkpoint) {  // N1
    Stalls::Stopwatch stopwatch;
    do {
      while (are_ticks_next()) {
        checkpoint.watch_for_stall(stopwatch);
        if (!run_ticks(checkpoint)) return false;
      }
      {
        const AtExit note_rest([&] { in_microtasks_ = !checkpoint.microtasks.empty(); });
        checkpoint.run_microtasks(stopwatch);
      }
      if (ticks.empty()) {
        checkpoint.finish([&](PromiseCore& promises) { report(checkpoint, promises); });
      }
    } while (checkpoint.is_needed());
    return true;
  }

  void for_each_store(auto visit) { visit(ticks); }
  void count(Stats& stats) const { stats.ticks = ticks.size(); }

 private:
  // An exception that left run() from a microtask must not let ticks jump ahead of the rest.
  bool are_ticks_next() const noexcept { return !ticks.empty() && usually(!in_microtasks_); }

  [[gnu::always_inline]] bool run_ticks(auto& checkpoint) {
    return checkpoint.guarded([&] { ticks.run(checkpoint.round_size); });  // N11
  }

  static void report(auto& checkpoint, PromiseCore& promises) {
    bool has_begun = false;
    for (const State* last = promises.rejections.last(); last != nullptr;) {
      if (!has_begun && (promises.rejections.first()->flags & State::handled) == 0) {
        Rejections::begin(promises.rejections);
        has_begun = true;
      }
      State& state = promises.unlist_rejection();
      if (&state == last) last = nullptr;
      std::exception_ptr error = has_begun && Rejections::reports(state) ? state.error : nullptr;
      PromiseCore::release(state);
      if (error) checkpoint.guarded([&] { checkpoint.errors().report_unhandled(error); });
    }
  }

  bool in_microtasks_ = false;
};

}  // namespace tick::detail
