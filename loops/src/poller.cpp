#include "poller.hpp"

#include <sys/eventfd.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <cerrno>

namespace tick::detail {
namespace {

/// Arming the ring costs about this many polls, so a loop that mostly finds work never does it.
constexpr unsigned empty_polls_before_ring = 4;
constexpr std::uint64_t internal = UINT64_MAX;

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

bool control(const Descriptor& epoll, int operation, WatchHandle watch, Events events) {
  epoll_event event{to_epoll(events), {.u64 = watch.id << 32 | static_cast<unsigned>(watch.fd)}};
  return epoll_ctl(epoll.get(), operation, watch.fd, &event) == 0;
}

void add_own(const Descriptor& epoll, int fd, std::uint32_t events) {
  epoll_event event{events, {.u64 = internal}};
  if (epoll_ctl(epoll.get(), EPOLL_CTL_ADD, fd, &event) != 0) fail("set up an epoll descriptor");
}

Descriptor new_epoll() { return {epoll_create1(EPOLL_CLOEXEC), "create an epoll descriptor"}; }

}  // namespace

int Signal::open() {
  if (!event_.is_open()) event_ = {eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "create an eventfd"};
  return event_.get();
}

void Signal::send() noexcept { eventfd_write(event_.get(), 1); }

void Poller::open() {
  Descriptor epoll = new_epoll();
  Descriptor timer(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), "create a timerfd");
  // Edge-triggered, so they never need to be read.
  for (const int fd : {timer.get(), signal_->open()}) add_own(epoll, fd, EPOLLIN | EPOLLET);
  if (exported_.is_open()) add_own(exported_, epoll.get(), EPOLLIN);
  epoll_ = std::move(epoll);
  timer_ = std::move(timer);
}

int Poller::exported() {
  if (!exported_.is_open()) {
    Descriptor outer = new_epoll();
    add_own(outer, epoll_.get(), EPOLLIN);
    exported_ = std::move(outer);
  }
  return exported_.get();
}

void Poller::close() noexcept {
  if (exported_.is_open())
    control(exported_, EPOLL_CTL_DEL, {.fd = epoll_.get()},
            Events::none);  // Closing does not, while a duplicate lives.
  ring_.release();
  epoll_ = {};
  timer_ = {};
  timer_deadline_ = never;
}

bool Poller::add(WatchHandle watch, Events events) {
  if (control(epoll_, EPOLL_CTL_ADD, watch, events)) return true;
  // A file that was closed while watched can come back under the same number.
  if (errno == EEXIST && modify(watch, events)) return true;
  if (const int error = errno; error != EPERM) {
    fail("watch descriptor " + std::to_string(watch.fd), error);
  }
  return false;
}

// Adding it again is the cheapest way to ask.
bool Poller::contains(WatchHandle watch) noexcept {
  if (!control(epoll_, EPOLL_CTL_ADD, watch, Events::none)) return errno == EEXIST;
  remove(watch);
  return false;
}

bool Poller::modify(WatchHandle watch, Events events) noexcept {
  return control(epoll_, EPOLL_CTL_MOD, watch, events);
}

bool Poller::remove(WatchHandle watch) noexcept {
  return control(epoll_, EPOLL_CTL_DEL, watch, Events::none);
}

std::span<const Poller::Ready> Poller::poll() {
  if (is_silent()) return {};
  const std::span<const Ready> ready = collect(0);
  if (empty_polls_ >= empty_polls_before_ring && uses_io_uring()) ring_.arm(epoll_.get());
  return ready;
}

// An absolute timerfd, because a timeout given to epoll is late by 50 µs or more.
std::span<const Poller::Ready> Poller::wait(Instant deadline) {
  // A timer that is set too early only costs a wake-up, which is cheaper than moving it each time.
  if (deadline < timer_deadline_ || timer_deadline_ <= SteadyClock::now()) {
    itimerspec setting{};
    if (deadline != never) {
      setting.it_value = {deadline.count() / std::nano::den, deadline.count() % std::nano::den};
    }
    if (timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME, &setting, nullptr) != 0) {
      fail("set a timerfd");
    }
    timer_deadline_ = deadline;
  }
  return collect(-1);
}

std::span<const Poller::Ready> Poller::collect(int timeout_ms) {
  const int count = epoll_wait(epoll_.get(), events_.data(), batch_size, timeout_ms);
  if (count < 0 && errno != EINTR) fail("wait for events");
  // A wake-up counts as an event, since it too would spend the ring's request.
  empty_polls_ = count == 0 ? empty_polls_ + 1 : 0;
  std::size_t found = 0;
  for (const epoll_event& event : std::span(events_.data(), std::max(count, 0))) {
    if (const std::uint64_t key = event.data.u64; key != internal) {
      ready_[found++] = {static_cast<int>(key), static_cast<std::uint32_t>(key >> 32),
                         from_epoll(event.events)};
    }
  }
  return {ready_.data(), found};
}

}  // namespace tick::detail
