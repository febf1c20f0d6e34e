// Subjects that only the tests of rows want.
#include <tick/node_loop.hpp>

#include "workloads/harness/clocks.hpp"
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

struct SlowToClear : LoopSubject<Undelayed> {
  void stop_timer(std::size_t number) {
    spin_for(std::chrono::microseconds(5));
    LoopSubject::stop_timer(number);
  }
};

struct IgnoresCapacity : LoopSubject<Undelayed> {
  auto remote(std::size_t /*capacity*/ = 0) { return LoopSubject::remote(); }
  void run() {
    std::this_thread::sleep_for(Milliseconds(500));
    LoopSubject::run();
  }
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
  add_workloads<SlowToClear, workloads::TimerSpaced>("own.slow");
  add_workloads<IgnoresCapacity, workloads::PostBounded>("own.unbounded");
  return run_benchmarks(argc, argv);
}
