// Learns from a memory read that an epoll descriptor has nothing ready, where asking costs a system
// call. It is one io_uring poll request on that descriptor, which stays silent until something is.
//
// Some time after a ring is closed, the kernel interrupts every thread that used it, and a blocking
// call there fails with EINTR. So a ring belongs to one thread until that ends, and loops borrow
// it.
#pragma once

#include <liburing.h>

#include <atomic>
#include <memory>

#include <tick/detail/core/thread.hpp>
#include <tick/detail/support.hpp>

namespace tick::detail {

struct ThreadRing : Pinned {
  ThreadRing() noexcept;
  ~ThreadRing();
  bool is_open() const noexcept { return ring.sq.sqes != nullptr; }

  // The borrower's.
  io_uring ring{};
  bool is_usable = false;  // False if the system refused the ring or a request.
  bool has_request = false;

  std::atomic<ThreadId> owner = this_thread();  // Nobody, once the thread has ended.
  std::atomic<bool> is_borrowed = false;
};

class ReadinessRing : Pinned {
 public:
  ReadinessRing() = default;
  ~ReadinessRing() { release(); }

  /// Makes sure of a ring that this thread can use. Returns false if there is none to be had.
  bool acquire() noexcept;
  void release() noexcept;
  /// In a fork's child: lets go without touching the ring, whose memory is the parent's too.
  void abandon() noexcept;

  /// After acquire().
  void arm(int epoll) noexcept;
  /// True only if nothing has been ready since arm().
  bool is_silent() const noexcept {
    return armed_ != nullptr && io_uring_cq_ready(armed_) == 0 &&
           (IO_URING_READ_ONCE(*armed_->sq.kflags) & IORING_SQ_TASKRUN) == 0;
  }

 private:
  const io_uring* armed_ = nullptr;
  std::shared_ptr<ThreadRing> borrowed_;
};

}  // namespace tick::detail
