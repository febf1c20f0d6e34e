// The way from one Remote to its loop: a gate, an inbox, and how far the loop has come.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <limits>
#include <list>
#include <memory>
#include <variant>

#include <tick/detail/core/thread.hpp>
#include <tick/detail/io/wake_protocol.hpp>
#include <tick/detail/support.hpp>
#include <tick/inbox.hpp>

namespace tick::detail {

struct Family;

/// This thread, as a gate knows it.
inline std::uint64_t gate_name() noexcept { return std::bit_cast<std::uintptr_t>(this_thread()); }

struct AnyInbox : Pinned {
  virtual ~AnyInbox() = default;
  virtual std::size_t spare_bytes() const = 0;
  /// What destroying it would free, while it is empty.
  virtual std::size_t idle_bytes() const = 0;

  // A fork in the middle of a push leaves the child an inbox that it can empty, up to this count of
  // posts, but neither fill nor destroy. Later posts go to its successor.
  std::uint64_t torn_at = std::numeric_limits<std::uint64_t>::max();
  AnyInbox* successor = nullptr;
};

struct Lane : Pinned {
  /// Loop, for a lane with no backlog. Returns how many posts are new.
  std::uint64_t look() noexcept {
    while (rarely(taken == source->torn_at)) source = source->successor;
    known_posts = std::min(gate.read() / Gate::one_post, source->torn_at);
    return known_posts - taken;
  }
  bool has_backlog() const noexcept { return taken != known_posts; }

  /// Producer, inside a gate that is not leased. Returns whether the post ends a run, from one
  /// thread to a loop that never slept, long enough to pay for ending a lease.
  [[gnu::always_inline]] bool count_post(Sleeper::State loop) noexcept {
    constexpr std::uint64_t flood = 2048;
    const bool goes_on = std::exchange(last_producer, this_thread()) == this_thread();
    streak = goes_on && loop == Sleeper::awake ? streak % flood + 1 : 0;
    return streak == flood;
  }

  alignas(cache_line) Gate gate;

  // Producer, inside the gate.
  ThreadId last_producer{};
  std::uint64_t streak = 0;
  std::atomic<ThreadId> constructing{};  // The thread inside, while a task's constructor runs.
  std::uint64_t nested_posts = 0;        // What that constructor posted, as part of a gate's word.

  // Written under the mailbox's mutex.
  std::unique_ptr<AnyInbox> inbox;  // Made by the first post. Trimming takes a parked lane's.
  std::shared_ptr<Family> family;
  std::list<Lane>::iterator place;
  std::atomic<bool> keeps_loop_running = false;
  bool has_remote = false;
  bool is_listed = false;  // Not parked: the loop looks at it, or is about to.

  // The loop's while the lane is listed, and otherwise under the mutex.
  alignas(cache_line) Lane* next_listed = nullptr;
  AnyInbox* source = nullptr;  // `inbox`, or a torn one before it.
  Family* bounded_family = nullptr;
  std::uint64_t taken = 0;
  std::uint64_t known_posts = 0;
  std::uint64_t released = 0;  // How many have given their room back.
  std::size_t idle_turns = 0;
  std::size_t parked_bytes = 0;
};

/// What a mailbox does that depends on the type of inbox. Being templates, these are compiled with
/// the program, so its ThreadSanitizer sees them pass the gate.
struct AnyInboxKind : Pinned {
  virtual ~AnyInboxKind() = default;
  virtual std::unique_ptr<AnyInbox> make() = 0;
  /// Does nothing while a producer is inside.
  virtual void trim(Lane& lane) = 0;
  /// After closing.
  virtual void drop_posts(Lane& lane) noexcept = 0;
};

template <TaskInbox Inbox>
struct SharedPartOf : std::type_identity<std::monostate> {};
template <TaskInbox Inbox>
requires ManyProducerInbox<Inbox>
struct SharedPartOf<Inbox> : std::type_identity<typename Inbox::Shared> {
};

template <TaskInbox Inbox>
class InboxKind final : public AnyInboxKind {
 public:
  static Inbox& in(AnyInbox& any) noexcept { return static_cast<Holder&>(any).inbox; }

  std::unique_ptr<AnyInbox> make() override {
    if constexpr (ManyProducerInbox<Inbox>) {
      return std::make_unique<Holder>(shared_);
    } else {
      return std::make_unique<Holder>();
    }
  }

  void trim(Lane& lane) override {
    std::uint64_t word = 0;
    if (!lane.gate.try_end_lease() || !lane.gate.try_enter(gate_name(), word)) return;
    const AtExit leave([&] { lane.gate.leave(gate_name(), word); });
    in(*lane.inbox).trim();
  }

  void drop_posts(Lane& lane) noexcept override {
    lane.gate.wait_until_quiet();
    while (lane.has_backlog() || lane.look() != 0) {
      ++lane.taken;
      in(*lane.source).drop_front();
    }
  }

 private:
  struct Holder final : AnyInbox {
    explicit Holder(auto&... shared) : inbox(shared...) {}
    std::size_t spare_bytes() const override { return inbox.spare_bytes(); }
    std::size_t idle_bytes() const override {
      if constexpr (requires { inbox.idle_bytes(); }) return sizeof(Holder) + inbox.idle_bytes();
      return sizeof(Holder) + inbox.spare_bytes();
    }

    alignas(cache_line) Inbox inbox;
  };

  typename SharedPartOf<Inbox>::type shared_;
};

}  // namespace tick::detail
