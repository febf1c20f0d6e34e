// Carries a stop request, which may come from any thread, to the loop that is to act on it.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>

#include <tick/detail/io/fork.hpp>

namespace tick::detail {

class Signal;

class Cancellable : Pinned {
 public:
  /// On the loop's thread, in a poll phase.
  virtual void cancel() noexcept = 0;

 protected:
  ~Cancellable() = default;

 private:
  friend class Cancellations;
  Cancellable* next_ = nullptr;
  Cancellable** link_ = nullptr;  // What points here, while it is requested.
};

class Cancellations : Pinned {
 public:
  explicit Cancellations(std::shared_ptr<Signal> wake_up) : wake_up_(std::move(wake_up)) {}

  /// Any thread, once for each.
  void request(Cancellable& target) noexcept;
  /// Before the target is destroyed, if it may have been requested.
  void forget(Cancellable& target) noexcept;

  /// Starts a batch with the requests so far, so that a chain of them cannot hold the phase.
  void collect() noexcept { batch_ = requests_.load(); }
  bool has_ready() const noexcept { return batch_ != 0; }
  void deliver_next() noexcept;

 private:
  void unlink(Cancellable& target) noexcept;

  std::shared_ptr<Signal> wake_up_;
  std::size_t batch_ = 0;
  std::atomic<std::size_t> requests_ = 0;
  std::mutex mutex_;  // Guards the list.
  Cancellable* first_ = nullptr;
  Cancellable** end_ = &first_;
  ForkHook fork_hook_{{}, &mutex_};
};

}  // namespace tick::detail
