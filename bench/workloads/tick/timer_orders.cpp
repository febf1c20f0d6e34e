#include "matrix.hpp"
#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

namespace tickbench {

void add_timer_orders() {
  matrix::for_each_other(matrix::timer_orders, []<class Order>(std::string_view order) {
    using Loop = NodeLoopWith<tick::RingQueue, tick::Policies<tick::ListedJobs, Order>>;
    add_api<LoopSubject<Loop>, Api::timers>(subject_name("timers", order));
    add_replays<LoopSubject<Loop>>(subject_name("timers", order));
  });
}

}  // namespace tickbench
