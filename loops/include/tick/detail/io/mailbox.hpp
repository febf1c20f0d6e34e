// What a loop and its remotes share. Each Remote has a lane of its own, so producers never contend.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include <tick/detail/core/thread.hpp>
#include <tick/detail/io/wake_protocol.hpp>
#include <tick/detail/support.hpp>
#include <tick/inbox.hpp>

namespace tick::detail {

class Signal;

class Lane : Pinned {
 public:
  explicit Lane(std::size_t most_waiting) : capacity(most_waiting) {}
  virtual ~Lane() = default;
  virtual void drop_front() = 0;
  virtual std::size_t spare_bytes() const = 0;
  virtual void trim() = 0;

  /// Producer, inside the gate.
  bool is_full(std::uint64_t gate_word) const noexcept {
    return gate_word / Gate::one_post - released_.load(std::memory_order_relaxed) >= capacity;
  }
  /// Producer, outside the gate. Also returns when the loop closes.
  void wait_for_room(std::uint64_t gate_word);
  /// Loop: tells waiting producers how far it has come.
  void release_room(bool closing = false) noexcept;

  alignas(cache_line) Gate gate;
  const std::size_t capacity;

  // Loop only.
  alignas(cache_line) std::uint64_t taken = 0;
  std::uint64_t known_posts = 0;

 private:
  alignas(cache_line) std::atomic<std::uint64_t> released_ = 0;  // Written under the mutex.
  bool closed_ = false;
  std::mutex mutex_;
  std::condition_variable room_;
};

template <TaskInbox Inbox>
struct LaneOf final : Lane {
  using Lane::Lane;
  void drop_front() override { inbox.drop_front(); }
  std::size_t spare_bytes() const override { return inbox.spare_bytes(); }
  void trim() override { inbox.trim(); }

  alignas(cache_line) Inbox inbox;
};

/// Owned jointly, because the loop may be gone while a producer is still inside post().
class Mailbox : Pinned {
 public:
  Mailbox(std::shared_ptr<Signal> signal, ThreadId thread)
      : loop_thread(thread), signal_(std::move(signal)) {}

  // Any thread.
  void join(std::shared_ptr<Lane> lane);
  void drop(Lane& lane) noexcept;
  void wake_loop() noexcept;

  // Loop only.
  bool has_remotes() const noexcept { return !lanes_.empty() || has_joiners_.load(); }
  /// Whether posts that the loop has seen are still waiting. Reads nothing that a producer writes.
  bool has_backlog() const noexcept;
  bool has_news() const noexcept;
  /// Passes each lane's share of this turn to `run_task`, a post at a time.
  template <TaskInbox Inbox>
  void deliver(auto run_task) {
    update_lanes();
    std::size_t found = 0;
    bool had_backlog = false;
    for (const auto& shared : lanes_) {
      auto& lane = static_cast<LaneOf<Inbox>&>(*shared);
      had_backlog |= lane.taken != lane.known_posts;
      if (lane.taken == lane.known_posts) found += look_at(lane);
      if (lane.taken == lane.known_posts) continue;
      const AtExit release([&] {
        if (lane.capacity != unbounded) lane.release_room();
      });
      const std::uint64_t end = std::min(lane.known_posts, lane.taken + posts_per_turn);
      while (lane.taken != end) {
        ++lane.taken;
        run_task([&] { lane.inbox.run_front(); });
      }
    }
    if (found != 0 || !had_backlog) recent_posts_ = found;
    update_lanes();
  }
  /// How many new posts the loop found when it last looked.
  std::size_t recent_posts() const noexcept { return recent_posts_; }

  void close() noexcept;
  std::size_t spare_bytes() const noexcept;
  void trim();

  alignas(cache_line) Sleeper sleeper;
  std::atomic<ThreadId> loop_thread;

 private:
  /// A remote's share of one turn, so that no producer starves timers or the other producers.
  static constexpr std::uint64_t posts_per_turn = 256;

  /// For a lane with no backlog. Returns how many posts are new.
  std::size_t look_at(Lane& lane) noexcept {
    const std::uint64_t word = lane.gate.read();
    lane.known_posts = word / Gate::one_post;
    saw_dropped_ |= lane.taken == lane.known_posts && (word & Gate::dropped) != 0;
    return lane.known_posts - lane.taken;
  }

  /// Takes in new lanes, and lets go of those whose remote and tasks are gone.
  void update_lanes() {
    if (has_joiners_.load() || saw_dropped_) rebuild_lanes();
  }
  void rebuild_lanes();

  // Loop only.
  alignas(cache_line) std::vector<std::shared_ptr<Lane>> lanes_;
  std::size_t recent_posts_ = 0;
  bool saw_dropped_ = false;

  std::shared_ptr<Signal> signal_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Lane>> joiners_;  // Under the mutex.
  std::atomic<bool> has_joiners_ = false;
};

}  // namespace tick::detail
