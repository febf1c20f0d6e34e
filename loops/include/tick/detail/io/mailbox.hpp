// What a loop and its remotes share. Each Remote has a lane of its own, and the loop looks only at
// those that are listed: it parks a lane that stays idle, and the next post lists it again.
//
// Lanes, and the mailbox itself, change hands only under the mutex. A count of references would be
// cheaper, but a program's ThreadSanitizer cannot see the atomics of a compiled library.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>

#include <tick/detail/io/fork.hpp>
#include <tick/detail/io/lane.hpp>

namespace tick::detail {

class Signal;

/// It deletes itself once the loop and every remote have let go, because the loop may be gone while
/// a producer is still inside post().
class Mailbox : Pinned {
 public:
  struct LetGo {
    void operator()(Mailbox* mailbox) const noexcept;
  };

  Mailbox(std::shared_ptr<Signal> signal, ThreadId thread);

  // Any thread, for a remote.
  Lane& copy(const Lane& original);
  void drop(Lane& lane) noexcept;
  /// For a remote that a fork's child inherited and now uses.
  void keep_running_for(Lane& lane) noexcept;
  /// Inside the gate of a parked lane.
  void list(Lane& lane);
  void wake_loop() noexcept;
  /// Takes room for one task. Returns false if there is none, or the loop closed or `stop` was
  /// requested during the wait.
  bool claim_room(Family& family, bool may_wait, const std::stop_token* stop = nullptr);
  /// In the header, so that the program's ThreadSanitizer sees the token's own synchronisation.
  bool claim_room(Family& family, const std::stop_token& stop) {
    if (claim_room(family, false)) return true;
    const std::stop_callback wake(stop, [&] { wake_producers(family); });
    return claim_room(family, true, &stop);
  }
  void wake_producers(Family& family) noexcept;
  void release_room(Family& family, std::uint64_t tasks) noexcept;

  // Loop only.
  template <TaskInbox Inbox>
  Lane& join(std::size_t capacity) {
    if (!kind_) kind_ = std::make_unique<InboxKind<Inbox>>();
    return join(capacity);
  }

  bool has_remotes() const noexcept {
    return is_kept_running_ || active_ != nullptr || changes_.is_raised();
  }
  /// Whether posts that the loop has seen are still waiting. Reads nothing that a producer writes.
  bool has_backlog() const noexcept;
  bool has_news() const noexcept;
  /// From here on, producers wake the loop. Unless this is true and there is no news, it must look
  /// again without waiting for that.
  bool fall_asleep() noexcept;

  /// Passes each lane's share of this turn to `run_task`, a post at a time.
  template <TaskInbox Inbox>
  void deliver(auto run_task) {
    if (rarely(changes_.is_raised())) update_lanes();
    std::size_t found = 0;
    bool had_backlog = false;
    bool may_park = false;
    for (Lane* lane = active_; lane != nullptr; lane = lane->next_listed) {
      had_backlog |= lane->has_backlog();
      if (!lane->has_backlog()) found += lane->look();
      if (lane->has_backlog()) run_share(*lane, InboxKind<Inbox>::in(*lane->source), run_task);
      ++lane->idle_turns;
      may_park |= is_due_to_park(*lane);
    }
    if (found != 0 || !had_backlog) recent_posts_ = found;
    if (rarely(may_park || changes_.is_raised())) update_lanes();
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
  /// Looking at this many lanes costs too little to park any.
  static constexpr std::size_t few_lanes = 4;
  /// With more, an idle one stays for about this many looks at all of them together.
  static constexpr std::size_t looks_before_parking = 256;

  ~Mailbox();

  void run_share(Lane& lane, TaskInbox auto& inbox, auto& run_task) {
    lane.idle_turns = 0;
    const AtExit release([&] {
      if (lane.bounded_family == nullptr) return;
      release_room(*lane.bounded_family, lane.taken - std::exchange(lane.released, lane.taken));
    });
    const std::uint64_t end = std::min(lane.known_posts, lane.taken + posts_per_turn);
    while (lane.taken != end) {
      ++lane.taken;
      run_task([&] { inbox.run_front(); });
    }
  }

  bool is_due_to_park(const Lane& lane) const noexcept {
    return !lane.has_backlog() &&
           (!is_kept_running_ ||
            (active_count_ > few_lanes && lane.idle_turns * active_count_ > looks_before_parking));
  }

  Lane& join(std::size_t capacity);
  /// Takes in the lanes that were listed, and parks those that are due.
  void update_lanes() noexcept;
  void recover_from_fork() noexcept;

  // Under the mutex.
  Lane& take_lane(const std::shared_ptr<Family>& family);
  void set_keeps_loop_running(Lane& lane, bool keeps) noexcept;
  void activate_listed() noexcept;
  void unlist(Lane& lane) noexcept;
  void discard_inbox(Lane& lane) noexcept;
  void erase(Lane& lane) noexcept;
  void delete_if_unused(std::unique_lock<std::mutex> lock) noexcept;

  // Loop only.
  alignas(cache_line) Lane* active_ = nullptr;
  std::size_t active_count_ = 0;
  std::size_t recent_posts_ = 0;
  bool is_kept_running_ = false;  // By `keepers_`, as of the last update.

  // Written under the mutex.
  Notice changes_;  // To `newly_listed_`, or to whether there are keepers.
  std::atomic<std::size_t> parked_bytes_ = 0;

  alignas(cache_line) std::mutex mutex_;  // Guards all below. Never wait for a gate under it.
  std::shared_ptr<Signal> signal_;
  std::unique_ptr<AnyInboxKind> kind_;
  std::shared_ptr<Family> unbounded_family_;
  std::list<Lane> lanes_;
  Lane* newly_listed_ = nullptr;
  Lane** newly_listed_end_ = &newly_listed_;
  std::size_t keepers_ = 0;
  bool has_loop_ = true;

  ForkHook fork_hook_{[this] { recover_from_fork(); }, &mutex_};
};

}  // namespace tick::detail
