// The watched descriptors, and the batch of events that is being handed to them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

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

  WatchHandle add(Poller& poller, int fd, Events events, Function<Events> callback);
  void modify(WatchHandle handle, Events events);
  /// Returns whether the handle was live.
  bool remove(WatchHandle handle) noexcept;
  /// Also closes the descriptor.
  void close(WatchHandle handle) noexcept;
  bool contains(WatchHandle handle) const noexcept { return find(handle) != nullptr; }
  /// Settles when the descriptor is next ready in that one direction.
  Promise<void> when_ready(PromiseCore& core, WatchHandle handle, Events direction);

  /// Whether a callback or a promise is waiting for any event.
  bool active() const noexcept { return active_ != 0; }

  void note_ready(int fd, Events events) noexcept;
  bool has_ready() const noexcept { return next_ready_ != ready_.size(); }
  void deliver_next();

  bool drop_all() noexcept;

 private:
  struct Watch;

  /// The id keeps an event from reaching a later watch on the same descriptor number.
  struct Ready {
    WatchHandle watch;
    Events events;
  };

  Watch* find(WatchHandle handle) const noexcept;
  void register_events(Watch& watch, Events events);
  void recount(Watch& watch) noexcept;
  void retire(std::unique_ptr<Watch> watch) noexcept;

  std::size_t active_ = 0;
  std::vector<Ready> ready_;
  std::size_t next_ready_ = 0;
  std::vector<std::unique_ptr<Watch>> by_fd_;
  Watch* running_ = nullptr;
  std::unique_ptr<Watch> removed_while_running_;
  Poller* poller_ = nullptr;
  std::uint64_t last_id_ = first_id();
};

}  // namespace tick::detail
