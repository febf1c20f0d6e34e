#include <tick/detail/io/reactor.hpp>

#include <algorithm>

#include "poller.hpp"
#include "workers.hpp"

namespace tick::detail {
namespace {

using namespace std::chrono_literals;

/// Falling asleep and waking takes longer than this.
constexpr Instant shortest_sleep = 5us;
/// How long the loop stays awake after a post, while that keeps paying off.
constexpr Instant post_spin = 20us;
/// Reading the clock takes longer than a look, and an arrival would wait for it.
constexpr unsigned looks_per_reading = 4;
constexpr unsigned longest_spin_backoff = 256;

void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

}  // namespace

Reactor::Reactor(const LoopOptions& options) : options_(options) {
  options_.spin = std::clamp<Instant>(options.spin, 0s, 24h);
}

Reactor::~Reactor() = default;

Poller& Reactor::poller() {
  if (rarely(!poller_ || !poller_->is_open())) open_poller();
  return *poller_;
}

[[gnu::noinline]] void Reactor::open_poller() {
  if (!poller_) poller_ = std::make_unique<Poller>(options_.io_uring);
  watches.attach(*poller_);
}

bool Reactor::has_arrivals() noexcept {
  if (has_work()) finished_work_ = workers_->finished();
  if (signals_) signals_->collect();
  if (cancellations_) cancellations_->collect();
  return watches.has_ready() || has_finished() || has_interrupt() ||
         (mailbox_ && mailbox_->has_news());
}

bool Reactor::poll() {
  if (watches.active() && !watches.has_ready() &&
      rarely(!poller_->is_silent() || watches.has_unpolled())) {
    poller();
    watches.poll();
  }
  return has_arrivals();
}

bool Reactor::wait(Instant deadline) {
  if (mailbox_ && mailbox_->has_backlog()) return poll();
  Instant now = SteadyClock::now();
  if (deadline <= now) return poll();
  if (mailbox_ && mailbox_->recent_posts() != 0 && spin_for_posts(now, deadline)) return true;
  if (options_.spin > 0s && spin_until(std::min(deadline, now + options_.spin))) return true;
  const Instant wake_up = deadline == never ? deadline : deadline - options_.spin;
  // A signal, or a timerfd left from an earlier wait, ends a sleep early.
  for (; wake_up - now > shortest_sleep; now = SteadyClock::now()) {
    if (sleep(wake_up)) return true;
  }
  return now < deadline && spin_until(deadline);
}

bool Reactor::spin_until(Instant limit) {
  for (unsigned looks = 1; !poll(); ++looks) {
    relax();
    if (looks % looks_per_reading == 0 && SteadyClock::now() >= limit) return false;
  }
  return true;
}

// A spin that finds nothing has wasted a core, perhaps the producer's, so failures back off.
bool Reactor::spin_for_posts(Instant now, Instant deadline) {
  if (spins_to_skip_ > 0) {
    --spins_to_skip_;
    return false;
  }
  const Instant pause_end = std::min(deadline, now + look_pace_.pause(mailbox_->recent_posts()));
  for (; now < pause_end; now = SteadyClock::now()) relax();
  look_pace_.note_look(now);
  const bool found = spin_until(std::min(deadline, now + post_spin));
  spin_backoff_ = found ? spin_backoff_ / 2 : std::min(2 * spin_backoff_ + 1, longest_spin_backoff);
  if (!found) spins_to_skip_ = spin_backoff_ / 2;
  return found;
}

bool Reactor::sleep(Instant deadline) {
  poller();
  const bool may_sleep = !mailbox_ || mailbox_->fall_asleep();
  const AtExit wake_up([this] {
    if (mailbox_) mailbox_->sleeper.wake_up();
  });
  if (!may_sleep || has_arrivals()) return poll();
  watches.wait(deadline);
  return has_arrivals();
}

void Reactor::submit(std::unique_ptr<Work> work) {
  const std::shared_ptr<Signal>& signal = poller().signal();
  if (!workers_) workers_ = std::make_unique<Workers>(signal, options_.worker_threads);
  workers_->submit(std::move(work));
  ++unfinished_work_;
  in_use_ = true;
}

void Reactor::finish_next() noexcept {
  --finished_work_;
  --unfinished_work_;
  workers_->finish_next();
}

WatchHandle Reactor::watch(int fd, Events events, Function<Events> callback) {
  in_use_ = true;
  poller();
  return watches.add(fd, events, std::move(callback));
}

Mailbox& Reactor::open_mailbox() {
  if (!mailbox_) {
    mailbox_.reset(new Mailbox(poller().signal(), thread_));
    if (is_exported_) mailbox_->sleeper.fall_asleep();
  }
  in_use_ = true;
  return *mailbox_;
}

void Reactor::deliver_interrupt() {
  signals_ && signals_->has_ready() ? signals_->deliver_next() : cancellations_->deliver_next();
}

SignalHandle Reactor::on_signal(int number, Task callback) {
  if (!signals_) signals_ = std::make_unique<Signals>(poller().signal());
  in_use_ = true;
  return signals_->add(number, std::move(callback));
}

void Reactor::clear(SignalHandle handle) noexcept {
  if (signals_) signals_->remove(handle);
}

Cancellations& Reactor::cancellations() {
  if (!cancellations_) cancellations_ = std::make_unique<Cancellations>(poller().signal());
  in_use_ = true;
  return *cancellations_;
}

int Reactor::export_descriptor() {
  const int fd = poller().exported();
  is_exported_ = true;
  wait_outside();
  return fd;
}

// Asking also takes the wake-ups that made the descriptor readable.
void Reactor::come_back() {
  if (mailbox_) mailbox_->sleeper.wake_up();
  poller();
  if (!watches.has_ready()) watches.poll();
  has_arrivals();
}

void Reactor::wait_outside() noexcept try {
  poller();
  if ((mailbox_ && !mailbox_->fall_asleep()) || needs_a_turn()) poller_->signal()->send();
} catch (const std::exception&) {  // The poller stays closed, and the next run reports why.
  return;
}

bool Reactor::needs_a_turn() noexcept {
  return has_arrivals() || watches.has_unpolled() || (is_exported_ && !poller_->is_open());
}

bool Reactor::uses_io_uring() { return poller().uses_io_uring(); }

void Reactor::bind_to_this_thread() noexcept {
  thread_ = this_thread();
  if (mailbox_) mailbox_->loop_thread.store(thread_, std::memory_order_relaxed);
}

bool Reactor::drop_all() noexcept {
  if (mailbox_) mailbox_->close();
  const bool had_work = has_work();
  unfinished_work_ = finished_work_ = 0;
  workers_.reset();
  const bool had_signals = signals_ && signals_->drop_all();
  return watches.drop_all() || had_signals || had_work;
}

}  // namespace tick::detail
