#include "poller.hpp"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <system_error>

#include "readiness_ring.hpp"

namespace tick::detail {
namespace {

constexpr std::size_t batch_size = 1024;
/// Arming the ring costs about this many polls, so a loop that mostly finds work never does it.
constexpr unsigned empty_polls_before_ring = 4;
constexpr int internal = -1;

// Hang-ups are reported even with no interest, so an idle watch is one-shot to keep it quiet.
std::uint32_t to_epoll(Events events) {
  if (events == Events::none) return EPOLLONESHOT;
  return (has(events, Events::read) ? EPOLLIN : 0U) | (has(events, Events::write) ? EPOLLOUT : 0U);
}

Events from_epoll(std::uint32_t events) {
  if ((events & (EPOLLERR | EPOLLHUP)) != 0) return Events::read_write;
  return ((events & EPOLLIN) != 0 ? Events::read : Events::none) |
         ((events & EPOLLOUT) != 0 ? Events::write : Events::none);
}

}  // namespace

Signal::Signal() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "create an eventfd") {}

void Signal::send() noexcept { eventfd_write(event_.get(), 1); }

struct Poller::Parts {
  // Its own descriptors are edge-triggered, so they never need to be read.
  explicit Parts(bool io_uring) : try_io_uring(io_uring) {
    control(EPOLL_CTL_ADD, timer.get(), EPOLLIN | EPOLLET, internal);
    control(EPOLL_CTL_ADD, signal->fd(), EPOLLIN | EPOLLET, internal);
  }

  void control(int operation, int fd, std::uint32_t wanted, int tag) const {
    epoll_event event{wanted, {.fd = tag}};
    if (epoll_ctl(epoll.get(), operation, fd, &event) != 0) {
      fail("watch descriptor " + std::to_string(fd));
    }
  }

  bool has_ring() {
    if (try_io_uring && !ring) ring.emplace();
    return ring && ring->usable();
  }

  Descriptor epoll{epoll_create1(EPOLL_CLOEXEC), "create an epoll descriptor"};
  Descriptor timer{timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), "create a timerfd"};
  std::shared_ptr<Signal> signal = std::make_shared<Signal>();
  Instant timer_deadline = never;
  bool try_io_uring;
  std::optional<ReadinessRing> ring;
  unsigned empty_polls = 0;
  std::array<epoll_event, batch_size> events;
  std::array<Ready, batch_size> ready;
};

Poller::Poller(bool try_io_uring) : parts_(std::make_unique<Parts>(try_io_uring)) {}
Poller::~Poller() = default;

void Poller::add(int fd, Events events) {
  parts_->control(EPOLL_CTL_ADD, fd, to_epoll(events), fd);
}

void Poller::modify(int fd, Events events) {
  parts_->control(EPOLL_CTL_MOD, fd, to_epoll(events), fd);
}

void Poller::remove(int fd) noexcept { epoll_ctl(parts_->epoll.get(), EPOLL_CTL_DEL, fd, nullptr); }

std::span<const Poller::Ready> Poller::poll() {
  Parts& parts = *parts_;
  if (parts.ring && parts.ring->is_silent()) return {};
  const std::span<const Ready> ready = collect(0);
  if (!ready.empty()) {
    parts.empty_polls = 0;
  } else if (++parts.empty_polls >= empty_polls_before_ring && parts.has_ring()) {
    parts.ring->arm(parts.epoll.get());
  }
  return ready;
}

// An absolute timerfd, because a timeout given to epoll is late by 50 µs or more.
std::span<const Poller::Ready> Poller::wait(Instant deadline) {
  Parts& parts = *parts_;
  // A timer that is set too early only costs a wake-up, which is cheaper than moving it each time.
  if (deadline < parts.timer_deadline || parts.timer_deadline <= SteadyClock::now()) {
    itimerspec setting{};
    if (deadline != never) {
      setting.it_value = {deadline.count() / std::nano::den, deadline.count() % std::nano::den};
    }
    if (timerfd_settime(parts.timer.get(), TFD_TIMER_ABSTIME, &setting, nullptr) != 0) {
      fail("set a timerfd");
    }
    parts.timer_deadline = deadline;
  }
  parts.empty_polls = 0;
  return collect(-1);
}

std::span<const Poller::Ready> Poller::collect(int timeout_ms) {
  Parts& parts = *parts_;
  const int count = epoll_wait(parts.epoll.get(), parts.events.data(), batch_size, timeout_ms);
  if (count < 0 && errno != EINTR) fail("wait for events");
  std::size_t found = 0;
  for (const epoll_event& event : std::span(parts.events.data(), std::max(count, 0))) {
    if (event.data.fd != internal) parts.ready[found++] = {event.data.fd, from_epoll(event.events)};
  }
  return {parts.ready.data(), found};
}

const std::shared_ptr<Signal>& Poller::signal() { return parts_->signal; }

bool Poller::uses_io_uring() { return parts_->has_ring(); }

}  // namespace tick::detail
