#include "matrix.hpp"
#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

namespace tickbench {

void add_inboxes() {
  matrix::for_each_other(matrix::inboxes, []<class Inbox>(std::string_view inbox) {
    using Loop = tick::NodeLoop<tick::RingQueue, tick::SteadyClock, tick::NodeDelay, Inbox>;
    add_api<LoopSubject<Loop>, Api::inbox>(subject_name("inbox", inbox));
  });
}

}  // namespace tickbench
