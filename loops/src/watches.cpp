#include <tick/detail/io/watches.hpp>

#include <system_error>

#include "poller.hpp"

namespace tick::detail {

struct Watches::Watch {
  Events awaited() const {
    return (readable.pending() ? Events::read : Events::none) |
           (writable.pending() ? Events::write : Events::none);
  }

  WatchHandle handle;
  Function<Events> callback;
  Events for_callback;
  /// May be more than is wanted: a coroutine usually asks again before the next event, so interest
  /// is only withdrawn when an event finds nobody waiting.
  Events registered;
  Resolver<void> readable{};
  Resolver<void> writable{};
  bool counted = false;
};

namespace {

void cancel(const Resolver<void>& waiter) noexcept {
  if (!waiter.pending()) return;
  try {
    throw std::system_error(std::make_error_code(std::errc::operation_canceled),
                            "tick: the watch was cleared");
  } catch (...) {  // Making the error can itself run out of memory.
    waiter.reject(std::current_exception());
  }
}

}  // namespace

Watches::Watches() = default;
Watches::~Watches() = default;

WatchHandle Watches::add(Poller& poller, int fd, Events events, Function<Events> callback) {
  poller_ = &poller;
  const WatchHandle handle{++last_id_, fd};
  auto watch = std::make_unique<Watch>(Watch{handle, std::move(callback), events, events});
  poller.add(fd, events);
  try {
    if (static_cast<std::size_t>(fd) >= by_fd_.size()) by_fd_.resize(fd + 1);
    ready_.reserve(by_fd_.capacity());
  } catch (...) {
    poller.remove(fd);
    throw;
  }
  // epoll took it, so any watch still here was on a descriptor that has since been closed.
  std::swap(by_fd_[fd], watch);
  recount(*by_fd_[fd]);
  if (watch) retire(std::move(watch));
  return handle;
}

void Watches::modify(WatchHandle handle, Events events) {
  Watch* watch = find(handle);
  if (watch == nullptr || !watch->callback) return;
  register_events(*watch, events | watch->awaited());
  watch->for_callback = events;
  recount(*watch);
}

bool Watches::remove(WatchHandle handle) noexcept {
  if (!contains(handle)) return false;
  poller_->remove(handle.fd);
  retire(std::move(by_fd_[handle.fd]));
  return true;
}

void Watches::close(WatchHandle handle) noexcept {
  if (remove(handle)) ::close(handle.fd);
}

void Watches::retire(std::unique_ptr<Watch> watch) noexcept {
  cancel(watch->readable);
  cancel(watch->writable);
  watch->for_callback = Events::none;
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
  register_events(*watch, watch->registered | direction);
  Resolver<void>& waiter = direction == Events::read ? watch->readable : watch->writable;
  if (!waiter.pending()) waiter = Resolver<void>(core);
  recount(*watch);
  return waiter.promise();
}

void Watches::note_ready(int fd, Events events) noexcept {
  if (!has_ready()) {
    ready_.clear();
    next_ready_ = 0;
  }
  // There is room for one event per descriptor. epoll reports again whatever is left out.
  if (by_fd_[fd] && ready_.size() < ready_.capacity())
    ready_.push_back({by_fd_[fd]->handle, events});
}

void Watches::deliver_next() {
  const auto [handle, events] = ready_[next_ready_++];
  Watch* watch = find(handle);
  if (watch == nullptr) return;
  const Events wanted = watch->for_callback | watch->awaited();
  if ((events & watch->registered & wanted) != (events & watch->registered)) {
    register_events(*watch, wanted);
  }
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
    if (by_fd_[fd]) found = remove(by_fd_[fd]->handle);
  }
  return found;
}

Watches::Watch* Watches::find(WatchHandle handle) const noexcept {
  if (static_cast<std::size_t>(handle.fd) >= by_fd_.size()) return nullptr;
  Watch* watch = by_fd_[handle.fd].get();
  return watch != nullptr && watch->handle == handle ? watch : nullptr;
}

void Watches::register_events(Watch& watch, Events events) {
  if (events == watch.registered) return;
  poller_->modify(watch.handle.fd, events);
  watch.registered = events;
}

void Watches::recount(Watch& watch) noexcept {
  const bool waiting = (watch.for_callback | watch.awaited()) != Events::none;
  if (std::exchange(watch.counted, waiting) != waiting) waiting ? ++active_ : --active_;
}

}  // namespace tick::detail
