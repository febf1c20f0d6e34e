#include "readiness_ring.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <new>

#include <tick/detail/io/fork.hpp>

namespace tick::detail {
namespace {

constexpr std::uint64_t request_key = 1;

/// A static loop can still run after its thread's objects have been destroyed.
constinit thread_local bool thread_has_ended = false;

class RingsOfThread {
 public:
  ~RingsOfThread() {
    thread_has_ended = true;
    disown();
  }

  std::shared_ptr<ThreadRing> lend() {
    if (forks_ != ForkHook::forks()) disown();
    forks_ = ForkHook::forks();
    for (std::shared_ptr<ThreadRing>& ring : rings_) {
      if (!ring) ring = std::make_shared<ThreadRing>();
      if (!ring->is_open()) return std::exchange(ring, nullptr);  // The next loop may fare better.
      if (!ring->is_borrowed.exchange(true)) return ring;
    }
    return nullptr;
  }

 private:
  void disown() noexcept {
    for (std::shared_ptr<ThreadRing>& ring : rings_) {
      if (ring) std::exchange(ring, nullptr)->owner = ThreadId{};
    }
  }

  std::array<std::shared_ptr<ThreadRing>, 16> rings_;  // As many as a thread can register.
  unsigned forks_ = 0;
};

void cancel_request(ThreadRing& own) noexcept {
  if (!std::exchange(own.has_request, false) || !own.is_usable) return;
  // Not a poll removal, which misses a request that has just been woken.
  io_uring_prep_cancel64(io_uring_get_sqe(&own.ring), request_key, 0);
  own.is_usable =
      io_uring_submit_and_get_events(&own.ring) == 1 && io_uring_cq_ready(&own.ring) == 2;
  if (own.is_usable) io_uring_cq_advance(&own.ring, 2);
}

}  // namespace

// With these flags the kernel sets a bit rather than interrupt the thread, and does so before the
// write that made a descriptor ready returns.
ThreadRing::ThreadRing() noexcept {
  constexpr unsigned flags =
      IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN | IORING_SETUP_TASKRUN_FLAG;
  is_usable = io_uring_queue_init(2, &ring, flags) == 0;
  // Once registered, it needs no descriptor, and the kernel keeps it until the thread is gone.
  if (is_usable && io_uring_register_ring_fd(&ring) == 1) close(std::exchange(ring.ring_fd, -1));
}

ThreadRing::~ThreadRing() {
  if (!is_open()) return;
  ring.int_flags = 0;  // Or liburing would unregister it, from whichever thread this is.
  io_uring_queue_exit(&ring);
}

bool ReadinessRing::acquire() noexcept {
  if (!borrowed_ || borrowed_->owner != this_thread()) {
    release();
    if (thread_has_ended) return false;
    static thread_local RingsOfThread rings;
    try {
      borrowed_ = rings.lend();
    } catch (const std::bad_alloc&) {  // epoll alone will do.
    }
    if (!borrowed_) return false;
    cancel_request(*borrowed_);  // Left by a loop that moved to another thread.
  }
  return borrowed_->is_usable;
}

void ReadinessRing::release() noexcept {
  if (!borrowed_) return;
  if (borrowed_->owner == this_thread()) cancel_request(*borrowed_);
  borrowed_->is_borrowed = false;
  abandon();
}

void ReadinessRing::abandon() noexcept {
  armed_ = nullptr;
  borrowed_.reset();
}

void ReadinessRing::arm(int epoll) noexcept {
  ThreadRing& own = *borrowed_;
  if (own.has_request) {
    own.is_usable = io_uring_get_events(&own.ring) == 0;
    // With no completion, the event was gone before the kernel looked, and the request stands.
    own.has_request = io_uring_cq_ready(&own.ring) == 0;
    if (!own.has_request) io_uring_cq_advance(&own.ring, 1);
  }
  if (!own.has_request) {
    io_uring_sqe* request = io_uring_get_sqe(&own.ring);
    io_uring_prep_poll_add(request, epoll, POLLIN);
    io_uring_sqe_set_data64(request, request_key);
    own.is_usable = own.has_request = io_uring_submit(&own.ring) == 1;
  }
  armed_ = own.is_usable ? &own.ring : nullptr;
}

}  // namespace tick::detail
