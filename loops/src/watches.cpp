#include <tick/detail/io/watches.hpp>

#include <sys/socket.h>
#include <sys/stat.h>

#include <optional>

#include "poller.hpp"
#include "rejection.hpp"

namespace tick::detail {
namespace {

/// Tells a file from another that took its descriptor number, where epoll cannot be asked.
using FileId = std::optional<std::pair<dev_t, ino_t>>;

FileId file_of(int fd) noexcept {
  struct stat status {};
  return fstat(fd, &status) == 0 ? FileId({status.st_dev, status.st_ino}) : std::nullopt;
}

/// A number that no other socket has, or 0 for any other descriptor.
std::uint64_t cookie_of(int fd) noexcept {
  std::uint64_t cookie = 0;
  socklen_t bytes = sizeof cookie;
  return getsockopt(fd, SOL_SOCKET, SO_COOKIE, &cookie, &bytes) == 0 ? cookie : 0;
}

void cancel(const Resolver<void>& waiter, bool was_closed = false) noexcept {
  if (!waiter.pending()) return;
  waiter.reject(
      was_closed
          ? rejection(std::errc::bad_file_descriptor, "tick: a watched descriptor was closed")
          : rejection(std::errc::operation_canceled, "tick: the watch was cleared"));
}

}  // namespace

struct Watches::Watch {
  enum class Kind { polled, always_ready, closed };

  Events awaited() const {
    return (readable.pending() ? Events::read : Events::none) |
           (writable.pending() ? Events::write : Events::none);
  }
  Events wanted() const { return for_callback | awaited(); }
  bool has_its_file() const {
    if (kind == Kind::closed) return false;
    return cookie != 0 ? cookie_of(handle.fd) == cookie : file_of(handle.fd) == file;
  }

  void stop_waiting() {
    cancel(readable, kind == Kind::closed);
    cancel(writable, kind == Kind::closed);
    for_callback = Events::none;
  }

  WatchHandle handle;
  Function<Events> callback;
  Events for_callback;
  /// May be more than is wanted: a coroutine usually asks again before the next event, so interest
  /// is only withdrawn when an event finds nobody waiting.
  Events registered;
  std::uint64_t cookie = cookie_of(handle.fd);
  FileId file = cookie == 0 ? file_of(handle.fd) : std::nullopt;
  Kind kind = Kind::polled;
  Resolver<void> readable{};
  Resolver<void> writable{};
  bool referenced = true;
  bool in_active = false;
  bool in_referenced_active = false;
  bool in_unpolled = false;
};

Watches::Watches() = default;
Watches::~Watches() = default;

void Watches::attach(Poller& poller) {
  poller_ = &poller;
  // First, because the poller's own descriptors may take the numbers that are free.
  for (const auto& watch : by_fd_) {
    if (watch) confirm_open(*watch);
  }
  poller.open();
  try {
    for (const auto& watch : by_fd_) {
      if (watch && is_in_poller(*watch)) poller.add(watch->handle, watch->registered);
    }
  } catch (...) {
    poller.close();
    throw;
  }
}

WatchHandle Watches::add(int fd, Events events, Function<Events> callback) {
  const auto index = static_cast<std::size_t>(fd);
  const WatchHandle handle{++last_id_, fd};
  auto watch = std::make_unique<Watch>(Watch{handle, std::move(callback), events, events});
  Watch* earlier = index < by_fd_.size() ? by_fd_[index].get() : nullptr;
  if (earlier != nullptr && confirm_open(*earlier)) {
    fail("watch descriptor " + std::to_string(fd), EEXIST);
  }
  if (!poller_->add(handle, events)) watch->kind = Watch::Kind::always_ready;
  try {
    if (index >= by_fd_.size()) by_fd_.resize(index + 1);
    ready_.reserve(by_fd_.capacity());
    unpolled_.reserve(by_fd_.capacity());
  } catch (...) {
    poller_->remove(handle);
    throw;
  }
  std::swap(by_fd_[index], watch);
  recount(*by_fd_[index]);
  if (watch) retire(std::move(watch));
  return handle;
}

void Watches::modify(WatchHandle handle, Events events) {
  Watch* watch = find(handle);
  if (watch == nullptr || !watch->callback) return;
  watch->for_callback = events;
  register_events(*watch, watch->wanted());
  recount(*watch);
}

void Watches::set_referenced(WatchHandle handle, bool wanted) noexcept {
  Watch* watch = find(handle);
  if (watch == nullptr) return;
  watch->referenced = wanted;
  recount(*watch);
}

bool Watches::is_referenced(WatchHandle handle) const noexcept {
  const Watch* watch = find(handle);
  return watch != nullptr && watch->referenced;
}

bool Watches::remove(WatchHandle handle) noexcept {
  const Watch* watch = find(handle);
  if (watch == nullptr) return false;
  const bool was_open = is_in_poller(*watch) ? poller_->remove(handle) : watch->has_its_file();
  retire(std::move(by_fd_[handle.fd]));
  return was_open;
}

void Watches::close(WatchHandle handle) noexcept {
  if (remove(handle)) ::close(handle.fd);
}

void Watches::retire(std::unique_ptr<Watch> watch) noexcept {
  watch->stop_waiting();
  recount(*watch);
  if (watch.get() == running_) removed_while_running_ = std::move(watch);
}

Promise<void> Watches::when_ready(PromiseCore& core, WatchHandle handle, Events direction) {
  Watch* watch = find(handle);
  if (watch == nullptr) {
    const Resolver<void> cancelled(core);
    cancel(cancelled);
    return cancelled.promise();
  }
  Resolver<void>& waiter = direction == Events::read ? watch->readable : watch->writable;
  if (!waiter.pending()) waiter = Resolver<void>(core);
  register_events(*watch, watch->registered | direction);
  recount(*watch);
  return waiter.promise();
}

void Watches::poll() { note_batch(poller_->poll()); }

void Watches::wait(Instant deadline) {
  note_batch(unpolled_.empty() ? poller_->wait(deadline) : poller_->poll());
}

void Watches::note_batch(const auto& events) noexcept {
  if (events.empty() && unpolled_.empty()) return;
  ready_.clear();
  next_ready_ = 0;
  bool has_leftover = false;
  for (const Poller::Ready& event : events) {
    const Watch* watch = by_fd_[event.fd].get();
    if (watch != nullptr && event.is_for(watch->handle) && is_in_poller(*watch)) {
      ready_.push_back({watch->handle, event.events});
    } else {
      has_leftover = true;
    }
  }
  for (const Watch* watch : unpolled_) ready_.push_back({watch->handle, watch->wanted()});
  if (!has_leftover) return;
  // Only the old epoll descriptor can tell for certain which others were closed.
  for (const auto& watch : by_fd_) {
    if (watch) confirm_open(*watch);
  }
  poller_->close();
}

void Watches::deliver_next() {
  const auto [handle, events] = ready_[next_ready_++];
  Watch* watch = find(handle);
  if (watch == nullptr) return;
  const Events wanted = watch->wanted();
  if ((events & watch->registered & wanted) != (events & watch->registered)) {
    register_events(*watch, wanted);
  }
  if (!has(events, wanted)) return;
  if (!confirm_open(*watch)) return retire(std::move(by_fd_[handle.fd]));
  if (has(events, Events::read)) watch->readable.resolve();
  if (has(events, Events::write)) watch->writable.resolve();
  recount(*watch);
  if (!has(events, watch->for_callback)) return;
  running_ = watch;
  const AtExit finish([this] {
    running_ = nullptr;
    removed_while_running_.reset();
  });
  watch->callback(events & watch->for_callback);
}

bool Watches::drop_all() noexcept {
  bool found = false;
  // NOLINTNEXTLINE(modernize-loop-convert): a destructor may add a watch.
  for (std::size_t fd = 0; fd < by_fd_.size(); ++fd) {
    Watch* watch = by_fd_[fd].get();
    if (watch == nullptr) continue;
    found |= watch->callback || watch->in_active;
    watch->stop_waiting();
    recount(*watch);
    const Function<Events> dropped = std::move(watch->callback);
  }
  return found;
}

Watches::Watch* Watches::find(WatchHandle handle) const noexcept {
  if (static_cast<std::size_t>(handle.fd) >= by_fd_.size()) return nullptr;
  Watch* watch = by_fd_[handle.fd].get();
  return watch != nullptr && watch->handle == handle ? watch : nullptr;
}

bool Watches::is_in_poller(const Watch& watch) const noexcept {
  return watch.kind == Watch::Kind::polled && poller_->is_open();
}

bool Watches::confirm_open(Watch& watch) noexcept {
  // Asking epoll walks a tree of all watches, but only a socket has an id that is always its own.
  const bool asks_poller = watch.cookie == 0 && is_in_poller(watch);
  const bool is_open = asks_poller ? poller_->contains(watch.handle) : watch.has_its_file();
  if (!is_open) mark_closed(watch);
  return is_open;
}

void Watches::register_events(Watch& watch, Events events) noexcept {
  if (std::exchange(watch.registered, events) == events || !is_in_poller(watch)) return;
  if (!poller_->modify(watch.handle, events)) mark_closed(watch);
}

// Ending it runs destructors, so that waits for its turn in a batch.
void Watches::mark_closed(Watch& watch) noexcept {
  watch.kind = Watch::Kind::closed;
  recount(watch);
}

void Watches::recount(Watch& watch) noexcept {
  const bool waits = watch.wanted() != Events::none;
  if (std::exchange(watch.in_active, waits) != waits) waits ? ++active_ : --active_;
  const bool holds = waits && watch.referenced;
  if (std::exchange(watch.in_referenced_active, holds) != holds)
    holds ? ++referenced_active_ : --referenced_active_;
  const bool unpolled = waits && watch.kind != Watch::Kind::polled;
  if (std::exchange(watch.in_unpolled, unpolled) == unpolled) return;
  if (unpolled) {
    unpolled_.push_back(&watch);
  } else {
    std::erase(unpolled_, &watch);
  }
}

}  // namespace tick::detail
