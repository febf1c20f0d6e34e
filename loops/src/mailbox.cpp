#include <tick/detail/io/mailbox.hpp>

#include <algorithm>
#include <thread>

#include "poller.hpp"

namespace tick::detail {

void yield_thread() noexcept { std::this_thread::yield(); }

void Lane::wait_for_room(std::uint64_t gate_word) {
  const std::uint64_t posts = gate_word / Gate::one_post;
  std::unique_lock lock(mutex_);
  room_.wait(lock, [&] { return closed_ || released_ > posts || !is_full(gate_word); });
}

void Lane::release_room(bool closing) noexcept {
  const std::lock_guard lock(mutex_);
  released_.store(taken, std::memory_order_relaxed);
  closed_ = closing;
  room_.notify_all();
}

void Mailbox::join(std::shared_ptr<Lane> lane) {
  const std::lock_guard lock(mutex_);
  if (sleeper.observe() == Sleeper::closed) return;
  // Remotes that come and go while the loop is busy must not pile up.
  if (joiners_.size() == joiners_.capacity()) {
    std::erase_if(joiners_, [](const auto& old) { return old->gate.read() == Gate::dropped; });
    joiners_.reserve(2 * joiners_.size());
  }
  joiners_.push_back(std::move(lane));
  has_joiners_.store(true);
}

// This is a wake-up too: the loop may now have nothing left to wait for.
void Mailbox::drop(Lane& lane) noexcept {
  const std::uint64_t word = lane.gate.enter();
  const Sleeper::State loop = sleeper.observe();
  lane.gate.leave(word | Gate::dropped);
  if (loop == Sleeper::asleep) wake_loop();
}

void Mailbox::wake_loop() noexcept {
  if (sleeper.claim_wake_up()) signal_->send();
}

bool Mailbox::has_backlog() const noexcept {
  return std::ranges::any_of(lanes_,
                             [](const auto& lane) { return lane->taken != lane->known_posts; });
}

bool Mailbox::has_news() const noexcept {
  return has_backlog() || has_joiners_.load() || std::ranges::any_of(lanes_, [](const auto& lane) {
           return lane->gate.has_news(lane->taken);
         });
}

void Mailbox::rebuild_lanes() {
  std::erase_if(lanes_, [](const auto& lane) {
    return lane->gate.read() == (lane->taken * Gate::one_post | Gate::dropped);
  });
  saw_dropped_ = false;
  const std::lock_guard lock(mutex_);
  lanes_.insert(lanes_.end(), joiners_.begin(), joiners_.end());
  joiners_.clear();
  has_joiners_.store(false);
}

void Mailbox::close() noexcept {
  sleeper.close();
  std::unique_lock lock(mutex_);
  const std::vector<std::shared_ptr<Lane>> groups[]{std::move(lanes_), std::move(joiners_)};
  has_joiners_.store(false);
  lock.unlock();
  // Waiting producers go first, since a task's destructor may join their threads.
  for (const auto& group : groups) {
    for (const auto& lane : group) lane->release_room(true);
  }
  for (const auto& group : groups) {
    for (const auto& lane : group) {
      const std::uint64_t posts = lane->gate.read_when_quiet() / Gate::one_post;
      for (; lane->taken < posts; ++lane->taken) lane->drop_front();
    }
  }
}

std::size_t Mailbox::spare_bytes() const noexcept {
  std::size_t bytes = 0;
  for (const auto& lane : lanes_) bytes += lane->spare_bytes();
  return bytes;
}

void Mailbox::trim() {
  for (const auto& lane : lanes_) {
    const std::uint64_t word = lane->gate.enter();
    const AtExit leave([&] { lane->gate.leave(word); });
    lane->trim();
  }
}

}  // namespace tick::detail
