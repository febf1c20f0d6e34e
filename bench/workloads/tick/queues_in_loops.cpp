// Every loop on every queue but the default.
#include "matrix.hpp"
#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

namespace tickbench {

using namespace workloads;

void add_queues_in_loops() {
  matrix::for_each_other(matrix::queues, []<class Queue>(std::string_view queue) {
    matrix::for_each(matrix::loops, [queue]<class Variant>(std::string_view loop) {
      using Loop = typename Variant::template With<Queue>;
      add_core<LoopSubject<Loop>, Api::queue>(subject_name(loop, queue));
      add_replays<LoopSubject<Loop>>(subject_name(loop, queue));
    });
    add_workloads<LoopSubject<tick::NodeLoop<Queue>>, NextTickLatency, ImmediateLatency,
                  MemoryKept>(subject_name("node", queue));
  });
}

}  // namespace tickbench
