// The event loop of the HTML standard. Rule names such as B1 are those of docs/ordering.md.
#pragma once

#include <algorithm>
#include <tuple>

#include <tick/detail/browser/api.hpp>
#include <tick/detail/browser/checkpoint.hpp>
#include <tick/detail/browser/mutation_observers.hpp>
#include <tick/detail/core/poll_phase.hpp>
#include <tick/ring_queue.hpp>

namespace tick {

/// Its calls are in BrowserApi, LoopApi, LoopState and PromiseFactory.
/// Threads: one; use remote() from others.
/// Errors: see on_uncaught_exception(). A call that throws std::bad_alloc has changed nothing.
template <TaskQueue Queue = RingQueue, LoopClock Clock = SteadyClock, DelayPolicy Delay = HtmlDelay,
          TaskInbox Inbox = LaneInbox, LoopObserver Observer = NoObserver,
          LoopPolicies Others = Policies<>>
class BrowserLoop
    : public detail::BrowserApi<BrowserLoop<Queue, Clock, Delay, Inbox, Observer, Others>,
                                detail::LoopChoices<Queue, Clock, Delay, Inbox, Observer, Others>> {
  using P = detail::LoopChoices<Queue, Clock, Delay, Inbox, Observer, Others>;
  using Api = detail::BrowserApi<BrowserLoop, P>;

 public:
  BrowserLoop() : BrowserLoop(LoopOptions{}) {}
  explicit BrowserLoop(const LoopOptions& options) : Api(options) {}
  ~BrowserLoop() { this->shut_down(); }

 private:
  friend Api;
  friend detail::LoopApi<BrowserLoop, P>;
  using Api::core_, Api::wait_until;

  static constexpr bool checkpoints_after_main_throws = true;  // B6

  bool is_alive() noexcept {
    return tasks_.has_queued() || timers_.has_referenced() || poll_.is_active() ||
           std::min(frames_.next(), idle_.next()) != detail::never;
  }

  static void before_first_turn(const auto& /*run*/) {}

  void turn(const auto& run) {  // B1
    run(poll_, [&] { wait_until(end_of_sleep()); });
    run(tasks_);
    run.when(frames_.is_due(), frames_);
    run.when(!tasks_.had_task() && !tasks_.has_queued() && idle_.holds_callbacks(), idle_);
  }

  Instant end_of_sleep() {
    if (tasks_.has_queued() || timers_.has_batch() || !is_alive()) return detail::no_wait;
    return std::min({timers_.wake(), frames_.next(), idle_.next()});
  }

  auto parts() { return std::tie(core_, timers_, checkpoint_, mutations_, tasks_, frames_, idle_); }

  [[no_unique_address]] Observer observer_;
  detail::HtmlTimers<P> timers_;
  detail::PollPhase<P> poll_{core_.reactor};
  detail::TaskSources<P> tasks_{timers_};
  detail::Checkpoint<P, detail::HtmlCheckpointRules<P>> checkpoint_{core_, observer_, tasks_};
  detail::Frames<P> frames_{timers_.clock()};
  detail::IdlePeriods<P> idle_{timers_, frames_};
  detail::MutationObservers mutations_;
};

}  // namespace tick
