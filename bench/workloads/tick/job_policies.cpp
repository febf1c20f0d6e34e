#include "matrix.hpp"
#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

namespace tickbench {

void add_job_policies() {
  matrix::for_each(matrix::queues, []<class Queue>(std::string_view queue) {
    using Loop = NodeLoopWith<Queue, tick::Policies<tick::QueuedJobs>>;
    add_api<LoopSubject<Loop>, Api::jobs>(subject_name("jobs", queue));
    add_replays<LoopSubject<Loop>>(subject_name("jobs", queue));
  });
}

}  // namespace tickbench
