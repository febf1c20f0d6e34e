#include <tick/node_loop.hpp>

#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

void tickbench::add_default_loop() {
  using Default = LoopSubject<tick::NodeLoop<>>;
  add_context("poll_backend", std::string(tick::NodeLoop<>().poll_backend()));
  add_subject<Default>("tick.node.ring");
  add_row("memory_kept", "tick.node.ring", memory_kept<Default>);
  add_row("timer_clamp", "tick.delay.node", TimerClamp<Default>::measure);
}
