#include <tick/detail/io/mailbox.hpp>

#include <algorithm>
#include <array>
#include <condition_variable>

#include <tick/detail/io/running_mark.hpp>

#include "poller.hpp"

namespace tick::detail {

/// A bounded remote and its copies, or all the unbounded remotes of a loop.
struct Family {
  explicit Family(std::size_t most_waiting) : capacity(most_waiting) {}

  bool is_bounded() const noexcept { return capacity != unbounded; }

  bool try_claim() noexcept {
    for (std::size_t seen = waiting_tasks.load(); seen < capacity;) {
      if (waiting_tasks.compare_exchange_weak(seen, seen + 1)) return true;
    }
    return false;
  }

  const std::size_t capacity;
  std::atomic<std::size_t> waiting_tasks = 0;

  // Written under the mailbox's mutex.
  std::atomic<std::size_t> waiting_producers = 0;
  std::condition_variable has_room;
  /// Lanes whose remote went while its tasks wait. The next copy goes on in one, so that a remote
  /// passed by value does not cost a lane for each task.
  std::array<Lane*, 8> vacant{};
};

namespace {

/// Few enough that the next remote's tasks are not held up by those that it finds.
constexpr std::uint64_t most_posts_in_reused_lane = 128;

}  // namespace

Mailbox::Mailbox(std::shared_ptr<Signal> signal, ThreadId thread)
    : loop_thread(thread),
      signal_(std::move(signal)),
      unbounded_family_(std::make_shared<Family>(unbounded)) {}

Mailbox::~Mailbox() = default;

void Mailbox::LetGo::operator()(Mailbox* mailbox) const noexcept {
  std::unique_lock lock(mailbox->mutex_);
  mailbox->has_loop_ = false;
  mailbox->delete_if_unused(std::move(lock));
}

void Mailbox::delete_if_unused(std::unique_lock<std::mutex> lock) noexcept {
  if (has_loop_ || !lanes_.empty()) return;
  lock.unlock();
  delete this;
}

Lane& Mailbox::join(std::size_t capacity) {
  const std::lock_guard lock(mutex_);
  return take_lane(capacity == unbounded ? unbounded_family_ : std::make_shared<Family>(capacity));
}

Lane& Mailbox::copy(const Lane& original) {
  const std::lock_guard lock(mutex_);
  return take_lane(original.family);
}

Lane& Mailbox::take_lane(const std::shared_ptr<Family>& family) {
  Lane* lane = nullptr;
  if (const auto vacant = std::ranges::find_if(family->vacant, std::identity());
      vacant != family->vacant.end()) {
    lane = std::exchange(*vacant, nullptr);
  } else {
    lane = &lanes_.emplace_front();
    lane->place = lanes_.begin();
    lane->family = family;
    if (family->is_bounded()) lane->bounded_family = family.get();
  }
  lane->has_remote = true;
  set_keeps_loop_running(*lane, true);
  return *lane;
}

void Mailbox::drop(Lane& lane) noexcept {
  std::unique_lock lock(mutex_);
  lane.has_remote = false;
  set_keeps_loop_running(lane, false);
  if (!lane.is_listed) {
    erase(lane);
  } else if (lane.gate.read() / Gate::one_post < most_posts_in_reused_lane) {
    const auto slot = std::ranges::find(lane.family->vacant, nullptr);
    if (slot != lane.family->vacant.end()) *slot = &lane;
  }
  delete_if_unused(std::move(lock));
}

void Mailbox::keep_running_for(Lane& lane) noexcept {
  const std::lock_guard lock(mutex_);
  set_keeps_loop_running(lane, true);
}

void Mailbox::set_keeps_loop_running(Lane& lane, bool keeps) noexcept {
  if (lane.keeps_loop_running.load(std::memory_order_relaxed) == keeps) return;
  lane.keeps_loop_running.store(keeps, std::memory_order_relaxed);
  if ((keeps ? keepers_++ : --keepers_) != 0) return;
  changes_.raise();
  // The loop may now have nothing left to wait for.
  if (!keeps && sleeper.observe() == Sleeper::asleep) wake_loop();
}

void Mailbox::list(Lane& lane) {
  const std::lock_guard lock(mutex_);
  set_keeps_loop_running(lane, true);
  if (lane.is_listed || sleeper.observe() == Sleeper::closed) return;
  if (!lane.inbox) lane.inbox = kind_->make();
  parked_bytes_ -= std::exchange(lane.parked_bytes, 0);
  lane.is_listed = true;
  lane.source = lane.inbox.get();
  lane.idle_turns = 0;
  lane.next_listed = nullptr;
  *std::exchange(newly_listed_end_, &lane.next_listed) = &lane;
  changes_.raise();
}

void Mailbox::wake_loop() noexcept {
  if (sleeper.claim_wake_up()) signal_->send();
}

bool Mailbox::claim_room(Family& family, bool may_wait, const std::stop_token* stop) {
  if (family.try_claim()) return true;
  if (!may_wait) return false;
  if (loop_thread == this_thread() || RunningMark::is_on_this_thread()) {
    ++family.waiting_tasks;
    return true;
  }
  bool claimed = false;
  std::unique_lock lock(mutex_);
  ++family.waiting_producers;
  family.has_room.wait(lock, [&] {
    claimed = family.try_claim();
    return claimed || sleeper.observe() == Sleeper::closed ||
           (stop != nullptr && stop->stop_requested());
  });
  --family.waiting_producers;
  return claimed;
}

void Mailbox::release_room(Family& family, std::uint64_t tasks) noexcept {
  family.waiting_tasks -= tasks;
  if (family.waiting_producers != 0) wake_producers(family);
}

void Mailbox::wake_producers(Family& family) noexcept {
  const std::lock_guard lock(mutex_);
  family.has_room.notify_all();
}

bool Mailbox::fall_asleep() noexcept {
  sleeper.fall_asleep();
  bool may_sleep = true;
  for (Lane* lane = active_; lane != nullptr; lane = lane->next_listed) {
    may_sleep &= lane->gate.try_end_lease();
  }
  return may_sleep;
}

bool Mailbox::has_backlog() const noexcept {
  for (const Lane* lane = active_; lane != nullptr; lane = lane->next_listed) {
    if (lane->has_backlog()) return true;
  }
  return false;
}

bool Mailbox::has_news() const noexcept {
  for (const Lane* lane = active_; lane != nullptr; lane = lane->next_listed) {
    if (lane->has_backlog() || !is_kept_running_ || lane->gate.has_news(lane->taken)) return true;
  }
  return changes_.is_raised();
}

void Mailbox::update_lanes() noexcept {
  const std::lock_guard lock(mutex_);
  activate_listed();
  std::size_t parked = 0;
  for (Lane** link = &active_; *link != nullptr;) {
    if (Lane& lane = **link; is_due_to_park(lane) && lane.gate.try_park(lane.taken)) {
      *link = lane.next_listed;
      ++parked;
      unlist(lane);
    } else {
      link = &lane.next_listed;
    }
  }
  active_count_ -= parked;
}

void Mailbox::activate_listed() noexcept {
  changes_.lower();
  is_kept_running_ = keepers_ != 0;
  Lane** end = &active_;
  while (*end != nullptr) end = &(*end)->next_listed;
  *end = std::exchange(newly_listed_, nullptr);
  newly_listed_end_ = &newly_listed_;
  for (; *end != nullptr; end = &(*end)->next_listed) ++active_count_;
}

void Mailbox::unlist(Lane& lane) noexcept {
  lane.is_listed = false;
  lane.parked_bytes = lane.inbox->idle_bytes();
  parked_bytes_ += lane.parked_bytes;
  if (!lane.has_remote) erase(lane);
}

void Mailbox::discard_inbox(Lane& lane) noexcept {
  parked_bytes_ -= std::exchange(lane.parked_bytes, 0);
  lane.inbox.reset();
}

void Mailbox::erase(Lane& lane) noexcept {
  std::ranges::replace(lane.family->vacant, &lane, nullptr);
  discard_inbox(lane);
  lanes_.erase(lane.place);
}

void Mailbox::close() noexcept {
  sleeper.close();
  std::unique_lock lock(mutex_);
  activate_listed();
  // Waiting producers go first, since a task's destructor may join their threads.
  for (const Lane& lane : lanes_) lane.family->has_room.notify_all();
  while (active_ != nullptr) {
    lock.unlock();
    kind_->drop_posts(*active_);
    lock.lock();
    unlist(*std::exchange(active_, active_->next_listed));
  }
}

std::size_t Mailbox::spare_bytes() const noexcept {
  std::size_t bytes = parked_bytes_.load(std::memory_order_relaxed);
  for (const Lane* lane = active_; lane != nullptr; lane = lane->next_listed) {
    bytes += lane->source->spare_bytes();
  }
  return bytes;
}

void Mailbox::trim() {
  for (Lane* lane = active_; lane != nullptr; lane = lane->next_listed) kind_->trim(*lane);
  if (parked_bytes_ == 0) return;
  const std::lock_guard lock(mutex_);
  for (Lane& lane : lanes_) {
    if (!lane.is_listed) discard_inbox(lane);
  }
}

// Any thread but this one may have been waiting for room, or inside a gate.
void Mailbox::recover_from_fork() noexcept {
  for (const Lane& lane : lanes_) {
    if (Family* family = lane.bounded_family) {
      std::construct_at(&family->has_room);
      family->waiting_producers = family->waiting_tasks = 0;
    }
  }
  for (Lane& lane : lanes_) {
    const bool was_inside = lane.gate.recover_from_fork();
    const std::uint64_t posts = lane.gate.read() / Gate::one_post;
    if (Family* family = lane.bounded_family) family->waiting_tasks += posts - lane.released;
    if (lane.constructing == this_thread()) continue;
    if (was_inside && lane.is_listed) {
      AnyInbox* torn = lane.inbox.release();
      lane.inbox = kind_->make();
      torn->successor = lane.inbox.get();
      torn->torn_at = posts;
      lane.constructing = ThreadId{};
      lane.nested_posts = 0;
    }
    if (ForkHook::threads_were_lost() || was_inside) {
      // Its remote may be one that nobody can destroy. If not, the next post goes through list().
      lane.gate.leave(gate_name(), posts * Gate::one_post | Gate::parked);
      set_keeps_loop_running(lane, false);
    }
  }
}

}  // namespace tick::detail
