#include "workloads/harness/cores.hpp"

#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <memory>
#include <span>

#include "workloads/harness/allocations.hpp"
#include "workloads/harness/topology.hpp"

namespace tickbench {
namespace {

void pin(pthread_t thread, std::span<const int> cores) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int core : cores) CPU_SET(core, &set);
  pthread_setaffinity_np(thread, sizeof set, &set);
}

}  // namespace

Cores::Cores(Trial& trial, std::size_t other_threads) {
  const Topology machine = Topology::of_this_thread();
  allowed_ = machine.processors;
  trial.uses_threads();
  if (1 + other_threads > machine.threads) {
    trial.label("more threads than cores");
  } else if (1 + other_threads > machine.cores) {
    trial.label("threads share a core with their siblings");
  }
  pin(pthread_self(), {allowed_.data(), 1});
}

Cores::~Cores() { pin(pthread_self(), allowed_); }

std::jthread Cores::start(std::size_t number, std::function<void()> body) const {
  const UncountedAllocations ours;
  const std::size_t others = allowed_.size() - 1;
  const int core = allowed_[others == 0 ? 0 : 1 + number % others];
  // The thread starts on our core, where it might wait behind us, so we move it before it begins.
  auto moved = std::make_shared<std::atomic<bool>>(false);
  std::jthread thread([moved, body = std::move(body)] {
    moved->wait(false);
    body();
  });
  pin(thread.native_handle(), {&core, 1});
  *moved = true;
  moved->notify_one();
  return thread;
}

}  // namespace tickbench
