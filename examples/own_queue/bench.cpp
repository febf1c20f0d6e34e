#include <tick/node_loop.hpp>
#include <workloads/loop_subject.hpp>
#include <workloads/queue_subject.hpp>
#include <workloads/suite.hpp>

#include "list_queue.hpp"

int main(int argc, char** argv) {
  using namespace tickbench;
  add_subject<QueueSubject<ListQueue>>("own.queue");
  add_core<LoopSubject<tick::NodeLoop<ListQueue>>, Api::queue>("own.node");
  return run_benchmarks(argc, argv);
}
