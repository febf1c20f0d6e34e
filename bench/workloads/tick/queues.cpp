#include "workloads/queue_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

void tickbench::add_queues() {
  for_each_queue("tick.queue.", []<class Queue>(const std::string& name) {
    add_deferrals<QueueSubject<Queue>>(name);
    add_captures<QueueSubject<Queue>>(name);
  });
}
