// The event loop of current Node. Rule names such as C1 are those of docs/ordering.md.
#pragma once

#include <tuple>

#include <tick/detail/node/api.hpp>
#include <tick/detail/timers/node_rules.hpp>
#include <tick/ring_queue.hpp>

namespace tick {

/// Its calls are in NodeApi, LoopApi, LoopState and PromiseFactory.
/// Threads: one; use remote() from others.
/// Errors: see on_uncaught_exception(). A call that throws std::bad_alloc has changed nothing.
template <TaskQueue Queue = RingQueue, LoopClock Clock = SteadyClock, DelayPolicy Delay = NodeDelay,
          TaskInbox Inbox = LaneInbox, LoopObserver Observer = NoObserver,
          LoopPolicies Others = Policies<>>
class NodeLoop
    : public detail::NodeApi<NodeLoop<Queue, Clock, Delay, Inbox, Observer, Others>,
                             detail::LoopChoices<Queue, Clock, Delay, Inbox, Observer, Others>> {
  using P = detail::LoopChoices<Queue, Clock, Delay, Inbox, Observer, Others>;
  using Api = detail::NodeApi<NodeLoop, P>;

 public:
  NodeLoop() : NodeLoop(LoopOptions{}) {}
  explicit NodeLoop(const LoopOptions& options) : Api(options) {}
  ~NodeLoop() { this->shut_down(); }

 private:
  friend Api;
  friend detail::LoopApi<NodeLoop, P>;
  using Api::core_, Api::has_future_work, Api::has_ready_work, Api::wait_until;
  using Checkpoint =
      detail::Checkpoint<P, detail::NodeCheckpointRules<P, detail::ReportUnhandledAtStart>>;

  static constexpr bool checkpoints_after_main_throws = true;  // C12

  bool is_alive() noexcept { return has_ready_work() || has_future_work(); }  // N6

  void before_first_turn(const auto& run) { run(timers_); }  // C1

  void turn(const auto& run) {  // C1
    run.when(hooks_.has_any(), hooks_);
    run(poll_, [&] { wait_until(end_of_sleep()); });
    run(check_);
    run(close_);
    run(timers_);
  }

  Instant end_of_sleep() noexcept {  // N6, C4
    return has_ready_work() || !has_future_work() ? detail::no_wait : timers_.wake();
  }

  auto parts() { return std::tie(core_, timers_, checkpoint_, hooks_, poll_, check_, close_); }

  [[no_unique_address]] Observer observer_;
  Checkpoint checkpoint_{core_, observer_};
  detail::HookPhase hooks_;
  detail::NodePollPhase<P> poll_{core_.reactor};
  detail::CheckPhase<P, Checkpoint> check_{core_.errors, checkpoint_};
  detail::ClosePhase close_;
  detail::Timers<detail::NodeTimerRules<P>> timers_;
};

}  // namespace tick
