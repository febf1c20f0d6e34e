#include "workloads/harness/usage.hpp"

#include <linux/perf_event.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <utility>
#include <vector>

#include "workloads/harness/allocations.hpp"

namespace tickbench {
namespace {

// The kernel's own count of system calls is for root alone, and wrappers around libc would miss
// those that libraries make inline. So a second process traces this one. It shares our memory:
// a fork would leave every page to be faulted in again.
class Tracer {
 public:
  Tracer() {
    // On one core, a stop costs two switches, and no wake-up of an idle core.
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET(sched_getcpu(), &here);
    sched_getaffinity(0, sizeof allowed_, &allowed_);
    sched_setaffinity(0, sizeof here, &here);
    process_ = clone(trace, stack_.data() + stack_.size(), CLONE_VM, this);
    if (process_ < 0) return;
    prctl(PR_SET_PTRACER, process_);
    state_ = State::allowed;
    while (state_ == State::allowed && waitpid(process_, nullptr, __WALL | WNOHANG) == 0) {
      sched_yield();
    }
  }
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer() {
    state_ = State::done;
    while (process_ > 0 && waitpid(process_, nullptr, __WALL) < 0 && errno == EINTR) {
    }
    sched_setaffinity(0, sizeof allowed_, &allowed_);
  }

  bool is_attached() const { return state_ == State::attached; }
  /// One on entry and one on exit.
  std::uint64_t stops() const { return stops_; }

 private:
  enum class State { starting, allowed, attached, done };

  static int trace(void* address) {
    auto& self = *static_cast<Tracer*>(address);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    while (self.state_ == State::starting) sched_yield();
    const pid_t thread = self.thread_;
    if (ptrace(PTRACE_SEIZE, thread, nullptr, long{PTRACE_O_TRACESYSGOOD}) != 0) return 1;
    ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr);
    for (int status = 0; waitpid(thread, &status, __WALL) == thread && WIFSTOPPED(status);) {
      const bool is_call = WSTOPSIG(status) == (SIGTRAP | 0x80);
      const long signal = is_call || status >> 16 != 0 ? 0 : WSTOPSIG(status);
      if (self.state_ == State::done) return ptrace(PTRACE_DETACH, thread, nullptr, signal) != 0;
      self.state_ = State::attached;
      self.stops_ += is_call ? 1 : 0;
      ptrace(PTRACE_SYSCALL, thread, nullptr, signal);
    }
    return 1;
  }

  std::vector<std::max_align_t> stack_ = std::vector<std::max_align_t>(4096);
  std::atomic<State> state_ = State::starting;
  std::atomic<std::uint64_t> stops_ = 0;
  cpu_set_t allowed_{};
  pid_t thread_ = gettid();
  pid_t process_ = -1;
};

}  // namespace

PerfCounter::PerfCounter(std::uint32_t type, std::uint64_t event) {
  perf_event_attr wanted{};
  wanted.size = sizeof wanted;
  wanted.type = type;
  wanted.config = event;
  wanted.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  wanted.inherit = wanted.exclude_kernel = wanted.exclude_hv = 1;
  descriptor_ =
      static_cast<int>(syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

PerfCounter::~PerfCounter() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<double> PerfCounter::read() const {
  struct {
    std::uint64_t count, enabled, running;
  } reading{};
  if (descriptor_ < 0 || ::read(descriptor_, &reading, sizeof reading) < 0) return std::nullopt;
  if (reading.running < reading.enabled - reading.enabled / 100) return std::nullopt;
  return static_cast<double>(reading.count);
}

Usage usage_so_far() {
  using Named = std::pair<std::string_view, const PerfCounter&>;
  static const PerfCounter cycles(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
  static const PerfCounter instructions(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
  static const PerfCounter cache(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES);
  static const PerfCounter branches(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES);
  static const bool has_allocations = counts_allocations();

  const UncountedAllocations ours;
  Usage usage;
  if (has_allocations) usage.emplace("allocs_per_op", allocations());
  rusage process{};
  getrusage(RUSAGE_SELF, &process);
  usage.emplace("switches_per_op", process.ru_nvcsw + process.ru_nivcsw);
  usage.emplace("faults_per_op", process.ru_minflt + process.ru_majflt);
  for (const auto& [name, counter] :
       {Named{"cycles_per_op", cycles}, Named{"instructions_per_op", instructions},
        Named{"cache_misses_per_op", cache}, Named{"branch_misses_per_op", branches}}) {
    if (const auto count = counter.read()) usage.emplace(name, *count);
  }
  return usage;
}

std::optional<std::uint64_t> count_system_calls(const std::function<void()>& work) {
#ifdef TICKBENCH_SANITIZED
  constexpr bool can_share_memory = false;
#else
  constexpr bool can_share_memory = true;
#endif
  if (!can_share_memory) return std::nullopt;
  const Tracer tracer;
  if (!tracer.is_attached()) return std::nullopt;
  const std::uint64_t before = tracer.stops();
  work();
  return (tracer.stops() - before) / 2;
}

}  // namespace tickbench
