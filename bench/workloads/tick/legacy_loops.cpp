#include <tick/legacy_node_loop.hpp>

#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

void tickbench::add_legacy_loops() {
  for_each_queue("tick.legacy.", []<class Queue>(const std::string& name) {
    add_core<LoopSubject<tick::LegacyNodeLoop<Queue>>>(name);
  });
  using Legacy = LoopSubject<tick::LegacyNodeLoop<>>;
  const std::string name = "tick.legacy.ring";
  add_row("immediate_chain_io", name, immediate_chain_io<Legacy>);
  add_row("echo", name, echo<Legacy>);
  add_row("post", name, post<Legacy>);
}
