// Learns from a memory read that an epoll descriptor has nothing ready, where asking costs a system
// call. It is one io_uring poll request on that descriptor, which stays silent until something is.
#pragma once

#include <liburing.h>
#include <poll.h>

#include <tick/detail/support.hpp>

namespace tick::detail {

class ReadinessRing : Pinned {
 public:
  // With these flags the kernel sets a bit rather than interrupt the thread, and does so before
  // the write that made a descriptor ready returns.
  ReadinessRing()
      : opened_(io_uring_queue_init(2, &ring_,
                                    IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN |
                                        IORING_SETUP_TASKRUN_FLAG) == 0),
        usable_(opened_) {}

  ~ReadinessRing() {
    if (opened_) io_uring_queue_exit(&ring_);
  }

  /// False if the system refused the ring or a request.
  bool usable() const noexcept { return usable_; }

  /// True only if nothing has been ready since arm().
  bool is_silent() const noexcept {
    return armed_ && usable_ && io_uring_cq_ready(&ring_) == 0 &&
           (IO_URING_READ_ONCE(*ring_.sq.kflags) & IORING_SQ_TASKRUN) == 0;
  }

  void arm(int epoll) noexcept {
    if (armed_) {
      usable_ = io_uring_get_events(&ring_) == 0;
      // With no completion, the event was gone before the kernel looked, and the request stands.
      if (io_uring_cq_ready(&ring_) == 0) return;
      io_uring_cq_advance(&ring_, 1);
    }
    io_uring_prep_poll_add(io_uring_get_sqe(&ring_), epoll, POLLIN);
    usable_ = armed_ = io_uring_submit(&ring_) == 1;
  }

 private:
  io_uring ring_{};
  bool opened_;
  bool usable_;
  bool armed_ = false;
};

}  // namespace tick::detail
