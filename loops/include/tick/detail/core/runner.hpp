// Where a loop stands: whether it runs and for how long, its turn and phase, and where to go on
// after an exception has left run().
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <utility>

#include <tick/detail/core/parts.hpp>
#include <tick/detail/support.hpp>

namespace tick::detail {

/// Passed as a deadline: do not sleep at all.
inline constexpr Instant no_wait = Instant::min();

struct RunLimit {
  Instant end = never;
  bool one_turn = false;
};

class Runner {
  struct Nothing {
    void operator()() const {}
  };

 public:
  /// Unwinds from a stall hook that called stop().
  struct Stopped {};

  /// What a loop's turn calls with each phase. One that is `Resuming` skips ahead to the phase that
  /// an exception left, and finishes that without beginning it again.
  template <LoopObserver Observer, class Checkpoint, bool Resuming>
  struct Pass {
    /// `at_start` is called once the phase has begun, before any of its callbacks.
    template <PhasePart Part, std::invocable AtStart = Nothing>
    [[gnu::always_inline, gnu::flatten]] void operator()(Part& part, AtStart at_start = {}) const {
      const bool resumes = Resuming && runner.interrupted_ != Phase::main;
      if (resumes) {
        if (runner.interrupted_ != Part::phase) return;
        runner.interrupted_ = Phase::main;
      }
      observer.on_phase(runner.phase_ = Part::phase);
      if (!resumes) {
        part.begin();
        at_start();
      }
      if constexpr (!Resuming && (Part::phase == Phase::check || Part::phase == Phase::task)) {
        if (usually(part.has_batch())) part.drain(checkpoint);  // A busy loop's usual work.
      } else if (rarely(part.has_batch())) {
        drain_out_of_line(part, checkpoint);
      }
    }

    /// For a phase that most turns do not have.
    template <PhasePart Part>
    [[gnu::always_inline]] void when(bool wanted, Part& part) const {
      if (rarely(wanted) || (Resuming && runner.interrupted_ == Part::phase)) (*this)(part);
    }

    Runner& runner;
    Observer& observer;
    Checkpoint& checkpoint;
  };

  /// Throws std::logic_error if the loop is running already. The run lasts while the result lives.
  [[nodiscard]] auto begin_run(RunLimit limit) {
    if (rarely(running_)) refuse_nested_run();
    running_ = true;
    limit_ = limit;
    watches_turns_ = stopping_ || limit.one_turn || limit.end != never;
    sleep_limit_ = stopping_ ? no_wait : limit.end;
    return AtExit([this] {
      if (phase_ != Phase::main) interrupted_ = phase_;
      phase_ = Phase::main;
      running_ = stopping_ = false;
    });
  }

  /// Takes turns until the loop has no work or the run is to end.
  ///
  /// `Loop` has is_alive(), has_work_left(), now(), note_turn(), and these that take a Pass:
  /// before_first_turn() and turn().
  template <class Loop, LoopObserver Observer, class Checkpoint>
  [[gnu::always_inline]] void take_turns(Loop loop, Observer& observer, Checkpoint& checkpoint) {
    const Pass<Observer, Checkpoint, false> fresh{*this, observer, checkpoint};
    for (bool pause = false; interrupted_ != Phase::main || loop.has_work_left();) {
      if (pause) return;
      if (!std::exchange(between_turns_, true)) loop.before_first_turn(fresh);
      do {
        ++turns_;
        observer.on_turn();
        if (rarely(interrupted_ != Phase::main)) {
          resume_turn(loop, observer, checkpoint);
        } else {
          loop.turn(fresh);
        }
        if (rarely(watches_turns_)) {
          loop.note_turn();
          pause = limit_.one_turn || stopping_ || (limit_.end != never && loop.now() >= limit_.end);
        }
      } while (!pause && loop.is_alive());
      phase_ = Phase::main;
      if (loop.is_alive()) return;
      between_turns_ = false;
      checkpoint.run();
    }
  }

  void stop() noexcept {
    stopping_ = watches_turns_ = true;
    sleep_limit_ = no_wait;
  }
  /// For the rest of this run, note_turn() follows each turn.
  void watch_turns() noexcept { watches_turns_ = true; }
  bool is_interrupted() const noexcept { return interrupted_ != Phase::main; }
  bool is_stopping() const noexcept { return stopping_; }

  /// A run of one turn has done what it was called for, and must not go on to sleep.
  void note_work() noexcept {
    if (limit_.one_turn) sleep_limit_ = no_wait;
  }
  /// The deadline, or less if this run may not sleep that long.
  Instant bound_sleep(Instant deadline) const noexcept { return std::min(deadline, sleep_limit_); }

  /// For a loop that is being destroyed.
  void refuse_runs() noexcept { running_ = true; }

  Phase phase() const noexcept { return phase_; }
  std::uint64_t turns() const noexcept { return turns_; }

 private:
  [[noreturn]] static void refuse_nested_run();

  template <LoopObserver Observer, class Checkpoint>
  [[gnu::noinline]] void resume_turn(auto loop, Observer& observer, Checkpoint& checkpoint) {
    loop.turn(Pass<Observer, Checkpoint, true>{*this, observer, checkpoint});
  }

  template <PhasePart Part>
  [[gnu::noinline, gnu::flatten]] static void drain_out_of_line(Part& part, auto& checkpoint) {
    part.drain(checkpoint);
  }

  std::uint64_t turns_ = 0;
  RunLimit limit_;
  Instant sleep_limit_ = never;
  Phase phase_ = Phase::main;
  Phase interrupted_ = Phase::main;  // Where an exception left the last run, until it is resumed.
  bool running_ = false;
  bool stopping_ = false;
  bool watches_turns_ = false;
  bool between_turns_ = false;  // The last run returned with work left.
};

}  // namespace tick::detail
