// One loop's callbacks for the process's signals. A handler only marks the signal and wakes each
// loop that wants it. A signalfd would need every thread of the host to block the signal.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include <tick/detail/core/callback_set.hpp>
#include <tick/detail/io/fork.hpp>
#include <tick/handles.hpp>

namespace tick::detail {

class Signal;

class Signals : Pinned {
 public:
  explicit Signals(std::shared_ptr<Signal> wake_up);
  ~Signals();

  SignalHandle add(int number, Task callback);
  void remove(SignalHandle handle) noexcept;

  /// Starts a batch with the signals that have come, unless one is under way.
  void collect() noexcept {
    if (rarely(raised_.load() != 0) && batch_ == 0) start_batch();
  }
  bool has_ready() const noexcept { return batch_ != 0; }
  void deliver_next();

  bool drop_all() noexcept;

 private:
  struct Process;

  void start_batch() noexcept;
  void stop_listening(int number) noexcept;

  Process& process_;  // A plugin's copy of the library has another.
  std::shared_ptr<Signal> wake_up_;
  CallbackSet callbacks_;  // An id's top byte is its signal's number.
  std::uint64_t last_id_ = first_id();
  std::uint64_t batch_ = 0;       // A bit for each signal, as in the two below.
  std::uint64_t batch_last_ = 0;  // Callbacks added since wait for the next.
  std::uint64_t delivered_ = 0;

  // Shared with the handler.
  std::atomic<std::uint64_t> wanted_ = 0;
  std::atomic<std::uint64_t> raised_ = 0;
  std::atomic<Signals*> next_ = nullptr;

  ForkHook fork_hook_{[this] { raised_ = batch_ = 0; }};
};

}  // namespace tick::detail
