// The event loop of Node 10, which most tutorials still describe. Rule names such as L1 are those
// of docs/ordering.md.
#pragma once

#include <tuple>

#include <tick/detail/node/api.hpp>
#include <tick/detail/node/node10.hpp>
#include <tick/detail/timers/node10_rules.hpp>
#include <tick/ring_queue.hpp>

namespace tick {

/// Its calls are in NodeApi, LoopApi, LoopState and PromiseFactory.
/// Threads: one; use remote() from others.
/// Errors: see on_uncaught_exception(). A call that throws std::bad_alloc has changed nothing.
template <TaskQueue Queue = RingQueue, LoopClock Clock = SteadyClock,
          DelayPolicy Delay = LegacyNodeDelay, TaskInbox Inbox = LaneInbox,
          LoopObserver Observer = NoObserver, LoopPolicies Others = Policies<>>
class LegacyNodeLoop
    : public detail::NodeApi<LegacyNodeLoop<Queue, Clock, Delay, Inbox, Observer, Others>,
                             detail::LoopChoices<Queue, Clock, Delay, Inbox, Observer, Others>> {
  using P = detail::LoopChoices<Queue, Clock, Delay, Inbox, Observer, Others>;
  using Api = detail::NodeApi<LegacyNodeLoop, P>;

 public:
  LegacyNodeLoop() : LegacyNodeLoop(LoopOptions{}) {}
  explicit LegacyNodeLoop(const LoopOptions& options) : Api(options) {}
  ~LegacyNodeLoop() { this->shut_down(); }

 private:
  friend Api;
  friend detail::LoopApi<LegacyNodeLoop, P>;
  using Api::core_, Api::has_future_work, Api::has_ready_work, Api::wait_until;
  using Checkpoint =
      detail::Checkpoint<P, detail::NodeCheckpointRules<P, detail::ReportStillUnhandled>>;

  static constexpr bool checkpoints_after_main_throws = false;  // N11

  bool is_alive() noexcept {  // N6, L4
    return has_ready_work() || has_future_work() || timers_.rules().has_closing_alarms();
  }

  static void before_first_turn(const auto& /*run*/) {}

  void turn(const auto& run) {  // L1
    run(timers_);
    run.when(hooks_.has_any(), hooks_);
    run(poll_, [&] {
      wait_until(end_of_sleep());
      timers_.rules().after_sleep();
    });
    run(check_);
    run(close_, [&] { timers_.rules().finish_closing(); });
  }

  Instant end_of_sleep() {  // N6, L4, L5
    if (has_ready_work() || !has_future_work()) return detail::no_wait;
    return timers_.rules().has_closing_alarms() ? detail::no_wait : timers_.rules().end_of_sleep();
  }

  template <PromiseValue T>
  Promise<T> to_await(const Promise<T>& promise) {  // L10
    return detail::make_resolved<T>(core_.promises,
                                    [&](auto& wrapper) { return detail::store(wrapper, promise); });
  }

  auto parts() { return std::tie(core_, timers_, checkpoint_, hooks_, poll_, check_, close_); }

  [[no_unique_address]] Observer observer_;
  Checkpoint checkpoint_{core_, observer_};
  detail::HookPhase hooks_;
  detail::NodePollPhase<P> poll_{core_.reactor};
  detail::Node10CheckPhase<P> check_{core_.errors};
  detail::ClosePhase close_;
  detail::Timers<detail::Node10TimerRules<P>> timers_;
};

}  // namespace tick
