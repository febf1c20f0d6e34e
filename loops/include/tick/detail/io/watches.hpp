// The watched descriptors, and the batch of events that is being handed to them.
//
// A program may close a descriptor that is still watched. epoll then goes on reporting its file for
// as long as a duplicate or a child process holds that, and can no longer be told to stop. So each
// event is checked before it is delivered, and such a leftover makes the poller start afresh.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <tick/clock.hpp>
#include <tick/events.hpp>
#include <tick/function.hpp>
#include <tick/handles.hpp>
#include <tick/resolver.hpp>

namespace tick::detail {

class Poller;

class Watches : Pinned {
 public:
  Watches();
  ~Watches();

  /// Opens a closed poller, and gives it the watches.
  void attach(Poller& poller);

  /// While attached.
  WatchHandle add(int fd, Events events, Function<Events> callback);
  void modify(WatchHandle handle, Events events);
  /// Returns whether the handle was live, and its descriptor still open.
  bool remove(WatchHandle handle) noexcept;
  /// Also closes the descriptor, unless the program has.
  void close(WatchHandle handle) noexcept;
  bool contains(WatchHandle handle) const noexcept { return find(handle) != nullptr; }
  /// Settles when the descriptor is next ready in that one direction.
  Promise<void> when_ready(PromiseCore& core, WatchHandle handle, Events direction);

  /// Whether a callback or a promise is waiting for any event.
  bool active() const noexcept { return active_ != 0; }
  /// The same among the watches that are referenced.
  bool keep_loop_alive() const noexcept { return referenced_active_ != 0; }

  void set_referenced(WatchHandle handle, bool wanted) noexcept;
  bool is_referenced(WatchHandle handle) const noexcept;

  /// Whether some are ready whatever the poller says.
  bool has_unpolled() const noexcept { return !unpolled_.empty(); }

  /// While attached and with no batch left, these two collect the next. They may close the poller.
  void poll();
  void wait(Instant deadline);
  bool has_ready() const noexcept { return next_ready_ != ready_.size(); }
  void deliver_next();

  /// Drops callbacks and promises. The watches stay, so that a destructor can still close() one.
  bool drop_all() noexcept;

 private:
  struct Watch;

  /// The id keeps an event from reaching a later watch on the same descriptor number.
  struct Ready {
    WatchHandle watch;
    Events events;
  };

  Watch* find(WatchHandle handle) const noexcept;
  bool is_in_poller(const Watch& watch) const noexcept;
  /// Asks the system, and marks a watch whose descriptor was closed.
  bool confirm_open(Watch& watch) noexcept;
  void register_events(Watch& watch, Events events) noexcept;
  void mark_closed(Watch& watch) noexcept;
  void note_batch(const auto& events) noexcept;
  void recount(Watch& watch) noexcept;
  void retire(std::unique_ptr<Watch> watch) noexcept;

  std::size_t active_ = 0;
  std::size_t referenced_active_ = 0;
  std::vector<Ready> ready_;
  std::size_t next_ready_ = 0;
  /// Active watches that are ready without asking: regular files, and descriptors found closed.
  std::vector<Watch*> unpolled_;
  std::vector<std::unique_ptr<Watch>> by_fd_;
  Watch* running_ = nullptr;
  std::unique_ptr<Watch> removed_while_running_;
  Poller* poller_ = nullptr;
  std::uint64_t last_id_ = first_id();
};

}  // namespace tick::detail
