// Subjects that only the tests of rows want.
#include <tick/node_loop.hpp>

#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"

namespace {

using namespace tickbench;
using Undelayed = tick::NodeLoop<tick::RingQueue, tick::SteadyClock, tick::NoMinimumDelay>;

struct EarlyTimers : LoopSubject<Undelayed> {
  void set_timeout(auto task, Milliseconds /*delay*/) { loop().set_timeout(task, Milliseconds(0)); }
};

struct EarlyTimersAdmitted : EarlyTimers {
  static constexpr Traits kTraits{.weaker_timing = "early", .weaker_waiting = "on purpose"};
};

struct OnlyRuns {
  void run() {}
};
static_assert(!RunsOn<workloads::NextTickBurst, OnlyRuns>);

}  // namespace

int main(int argc, char** argv) {
  add_subject<LoopSubject<Undelayed>>("own.loop");
  add_workloads<EarlyTimers, workloads::TimerLateness>("own.early");
  add_workloads<EarlyTimersAdmitted, workloads::TimerLateness, workloads::PingPong>("own.admitted");
  return run_benchmarks(argc, argv);
}
