#include <concepts>

#include <tick/node_loop.hpp>

#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

void tickbench::add_node_loops() {
  for_each_queue("tick.node.", []<class Queue>(const std::string& name) {
    if constexpr (!std::same_as<Queue, tick::RingQueue>) {
      using Loop = LoopSubject<tick::NodeLoop<Queue>>;
      add_core<Loop>(name);
      add_deferral_latency<Loop>(name);
      add_row("memory_kept", name, memory_kept<Loop>);
    }
  });
}
