// The default loop with an option, its delay policy or its observer changed, on the workloads where
// that shows.
#include <chrono>
#include <cstdint>

#include <tick/node_loop.hpp>

#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

namespace tickbench {
namespace {

using namespace workloads;

template <class Delay = tick::NodeDelay, class Observer = tick::NoObserver>
using Changed = LoopSubject<
    tick::NodeLoop<tick::RingQueue, tick::SteadyClock, Delay, tick::LaneInbox, Observer>>;

struct PlainEpoll : Changed<> {
  PlainEpoll() : LoopSubject(tick::LoopOptions{.io_uring = false}) {}
};

struct Spinning : Changed<> {
  Spinning() : LoopSubject(tick::LoopOptions{.spin = std::chrono::microseconds(200)}) {}
};

struct CountingObserver {
  std::uint64_t calls = 0;

  void on_turn() { ++calls; }
  void on_phase(tick::Phase /*phase*/) { ++calls; }
  void on_job(tick::PromiseId /*promise*/) { ++calls; }
};

}  // namespace

void add_options() {
  add_api<Changed<tick::NoMinimumDelay>, Api::delay>("tick.delay.none");
  add_api<Changed<tick::FlatDelay>, Api::delay>("tick.delay.flat");
  add_workloads<PlainEpoll, Request, ImmediateSingle, Echo>("tick.node.ring.epoll");
  add_workloads<Spinning, TimerLateness, Post, PingPong, PostLatency>("tick.node.ring.spin");
  add_workloads<Changed<tick::NodeDelay, CountingObserver>, ThenChain, Await, ImmediateChain>(
      "tick.node.ring.observed");
}

}  // namespace tickbench
