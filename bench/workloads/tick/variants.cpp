// The default loop with one policy or option changed, on the workloads where that shows.
#include <chrono>
#include <cstdint>

#include <tick/moodycamel_inbox.hpp>
#include <tick/mutex_inbox.hpp>
#include <tick/node_loop.hpp>

#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

namespace tickbench {
namespace {

template <class Delay = tick::NodeDelay, class Inbox = tick::LaneInbox,
          class Observer = tick::NoObserver>
using Variant =
    LoopSubject<tick::NodeLoop<tick::RingQueue, tick::SteadyClock, Delay, Inbox, Observer>>;

struct PlainEpoll : Variant<> {
  PlainEpoll() : LoopSubject(tick::LoopOptions{.io_uring = false}) {}
};

struct Spinning : Variant<> {
  Spinning() : LoopSubject(tick::LoopOptions{.spin = std::chrono::microseconds(200)}) {}
};

struct CountingObserver {
  std::uint64_t calls = 0;

  void on_turn() { ++calls; }
  void on_phase(tick::Phase /*phase*/) { ++calls; }
  void on_job(tick::PromiseId /*promise*/) { ++calls; }
};

}  // namespace

void add_variants() {
  add_row("timer_clamp", "tick.delay.none", TimerClamp<Variant<tick::NoMinimumDelay>>::measure);
  add_row("timer_clamp", "tick.delay.flat", TimerClamp<Variant<tick::FlatDelay>>::measure);

  add_threads<Variant<tick::NodeDelay, tick::MoodycamelInbox>>("tick.inbox.moodycamel");
  add_threads<Variant<tick::NodeDelay, tick::MutexInbox>>("tick.inbox.mutex");

  add_row("immediate_chain_io", "tick.node.ring.epoll", immediate_chain_io<PlainEpoll>);
  add_row("echo", "tick.node.ring.epoll", echo<PlainEpoll>);

  add_row("timer_lateness", "tick.node.ring.spin", TimerLateness<Spinning, Idle>::measure);
  add_threads<Spinning>("tick.node.ring.spin");

  using Observed = Variant<tick::NodeDelay, tick::LaneInbox, CountingObserver>;
  add_row("then_chain", "tick.node.ring.observed", then_chain<Observed>);
  add_row("await", "tick.node.ring.observed", awaits<Observed, 1>);
  add_row("immediate_chain", "tick.node.ring.observed", chain<Immediate, Observed>);
}

}  // namespace tickbench
