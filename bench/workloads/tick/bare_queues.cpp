#include "matrix.hpp"
#include "workloads/queue_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

namespace tickbench {

void add_bare_queues() {
  matrix::for_each(matrix::queues, []<class Queue>(std::string_view queue) {
    add_subject<QueueSubject<Queue>>(subject_name("queue", queue));
  });
}

}  // namespace tickbench
