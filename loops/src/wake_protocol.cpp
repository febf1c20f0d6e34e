#include <tick/detail/io/wake_protocol.hpp>

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "quiet_thread.hpp"

namespace tick::detail {
namespace {

using namespace std::chrono_literals;

enum class Membarrier { unasked, unusable, usable };
std::atomic<Membarrier> membarrier_state = Membarrier::unasked;

bool membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

void* register_process(void* /*nothing*/) {
  if (membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED)) membarrier_state = Membarrier::usable;
  return nullptr;
}

}  // namespace

void RealAtomics::yield() noexcept { std::this_thread::yield(); }

// Registering waits some 10 ms for the other threads, which neither a loop nor a producer should.
bool RealAtomics::can_fence_every_thread() noexcept {
  auto state = Membarrier::unasked;
  if (membarrier_state.compare_exchange_strong(state, Membarrier::unusable)) {
    pthread_t thread{};
    if (start_quiet_thread(thread, register_process, nullptr) == 0) pthread_detach(thread);
  }
  return state == Membarrier::usable;
}

void RealAtomics::fence_every_thread() noexcept {
  if (membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) return;
  // A sandbox has withdrawn the call, so no lease follows. For this one, time does the barrier's
  // work: a processor holds a store back for microseconds at most, and not past an interrupt.
  membarrier_state = Membarrier::unusable;
  const auto end = std::chrono::steady_clock::now() + 10ms;
  while (std::chrono::steady_clock::now() < end) std::this_thread::sleep_until(end);
}

}  // namespace tick::detail
