#include <tick/node_loop.hpp>

#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

namespace tickbench {

void add_default_loop() {
  using Default = LoopSubject<tick::NodeLoop<>>;
  add_context("poll_backend", std::string(tick::NodeLoop<>().poll_backend()));
  add_if<Default>("tick.node.ring",
                  [](const Descriptor& workload) { return workload.api != Api::delay; });
  add_api<Default, Api::delay>("tick.delay.node");
}

}  // namespace tickbench
