// What every phase runs its callbacks through: it catches what they throw, and runs the microtasks
// that follow them, as the runtime's rules say.
#pragma once

#include <concepts>
#include <cstddef>
#include <exception>
#include <utility>

#include <tick/detail/core/core.hpp>
#include <tick/detail/core/microtasks.hpp>
#include <tick/ring_queue.hpp>

namespace tick::detail {

/// Rules also have begin(checkpoint), for a start that is worth inlining, and drain(checkpoint) for
/// the rest. Both return false if a throw cut them short.
template <class R>
concept CheckpointRules = LoopPart<R> && requires(const R& rules) {
  { rules.is_idle() } -> std::same_as<bool>;
  { R::follows_a_throw } -> std::convertible_to<bool>;
};

template <Choices P, CheckpointRules Rules>
class Checkpoint {
 public:
  /// How many ticks or microtasks run between two looks for a stall.
  static constexpr std::size_t round_size = 256;

  template <class... RuleParts>
  requires std::constructible_from<Rules, RuleParts&...> Checkpoint(Core& core,
                                                                    typename P::Observer& observer,
                                                                    RuleParts&... parts)
      : rules(parts...), microtasks(core.promises, observer), core_(core) {}

  Rules rules;
  Microtasks<P> microtasks;

  [[gnu::always_inline]] bool is_needed() const noexcept {
    return !(usually(rules.is_idle()) && microtasks.idle());
  }

  /// Returns false if a throw cut it short.
  [[gnu::always_inline]] bool run() {
    return !is_needed() || (rules.begin(*this) && (!is_needed() || drain()));
  }

  /// Runs user code. Returns false if it threw and the handler took the exception.
  template <std::invocable F>
  [[gnu::always_inline]] bool guarded(F&& code) {
    try {
      code();
      return true;
    } catch (...) {
      core_.errors.report_uncaught();
    }
    return false;
  }

  /// Runs a callback and the checkpoint after it.
  template <std::invocable F>
  [[gnu::always_inline]] void run_task(F&& code) {
    if (guarded(code) || Rules::follows_a_throw) run();
  }

  /// Runs `callback` when this or the next checkpoint has no tick or job left.
  template <Callback F>
  void at_end(F&& callback) {
    at_end_.push(std::forward<F>(callback));
    ask_for_end();
  }

  void note_work() noexcept { core_.runner.note_work(); }

  // For the rules.

  [[gnu::always_inline]] void run_microtasks(Stalls::Stopwatch& stopwatch) {
    while (!microtasks.empty()) {
      watch_for_stall(stopwatch);
      guarded([&] { microtasks.run(round_size); });
    }
  }

  bool watches_for_stalls() const noexcept { return core_.stalls.has_hook(); }
  [[gnu::always_inline]] void watch_for_stall(Stalls::Stopwatch& stopwatch) {
    if (watches_for_stalls() && core_.stalls.look(stopwatch) && core_.runner.is_stopping()) {
      throw Runner::Stopped{};
    }
  }

  /// Calls `report` if there are rejections, and then the callbacks that waited for the end.
  [[gnu::always_inline]] void finish(std::invocable<PromiseCore&> auto report) {
    if (usually(core_.promises.idle())) return;
    out_of_line([&] {
      const AtExit for_the_rest([&] { ask_for_end(); });
      report(core_.promises);
      for (std::size_t left = at_end_.size(); left > 0; --left) guarded([&] { at_end_.run(1); });
    });
  }
  const Errors& errors() const noexcept { return core_.errors; }

  void for_each_store(auto visit) {
    visit(microtasks);
    visit(at_end_);
    rules.for_each_store(visit);
  }
  void count(Stats& stats) const {
    stats.microtasks = microtasks.size();
    rules.count(stats);
  }

 private:
  [[gnu::noinline, gnu::flatten]] bool drain() { return rules.drain(*this); }

  /// A handled rejection makes the checkpoint look at its end, at no cost to other checkpoints.
  void ask_for_end() noexcept {
    if (at_end_.empty() || (end_marker_.flags & State::listed) != 0) return;
    end_marker_.flags = State::handled | State::listed;
    ++end_marker_.refs;
    core_.promises.rejections.append(end_marker_, end_marker_);
  }

  Core& core_;
  State end_marker_{nullptr, 1};
  RingQueue at_end_;
};

}  // namespace tick::detail
