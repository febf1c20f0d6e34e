// What a loop and its remotes share. Each Remote has a lane of its own, so producers never contend.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <vector>

#include <tick/detail/support.hpp>
#include <tick/detail/wake_protocol.hpp>
#include <tick/inbox.hpp>

namespace tick {
inline constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();
}

namespace tick::detail {

class Signal;

/// A different address on every living thread.
const void* this_thread() noexcept;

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
  Mailbox(std::shared_ptr<Signal> signal, const void* thread)
      : loop_thread(thread), signal_(std::move(signal)) {}

  // Any thread.
  void join(std::shared_ptr<Lane> lane);
  void drop(Lane& lane) noexcept;
  void wake_loop() noexcept;

  // Loop only.
  bool has_remotes() const noexcept { return !lanes.empty() || has_joiners_.load(); }
  /// Whether posts that the loop has seen are still waiting. Reads nothing that a producer writes.
  bool has_backlog() const noexcept;
  bool has_news() const noexcept;
  /// Takes in new lanes, and lets go of those whose remote and tasks are gone.
  void update_lanes() {
    if (has_joiners_.load() || saw_dropped) rebuild_lanes();
  }
  void close() noexcept;
  std::size_t spare_bytes() const noexcept;
  void trim();

  alignas(cache_line) Sleeper sleeper;
  std::atomic<const void*> loop_thread;

  alignas(cache_line) std::vector<std::shared_ptr<Lane>> lanes;
  bool saw_dropped = false;

 private:
  void rebuild_lanes();

  std::shared_ptr<Signal> signal_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Lane>> joiners_;  // Under the mutex.
  std::atomic<bool> has_joiners_ = false;
};

}  // namespace tick::detail
