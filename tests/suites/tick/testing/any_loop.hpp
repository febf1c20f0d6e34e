// One interface over every loop, queue and clock, so that a test's body is compiled once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <stop_token>
#include <string>

#include <tick/delay.hpp>
#include <tick/detail/core/loop_state.hpp>
#include <tick/remote.hpp>

namespace tick::testing {

enum class Variant : std::uint8_t { node, legacy, browser };

/// The ways to have a callback run once.
enum class Way : std::uint8_t {
  microtask,
  tick,     // A microtask in a browser.
  task,     // An immediate, or a message.
  io,       // An I/O callback, or a networking task.
  batched,  // An immediate, or a frame callback. Can be cleared.
  timeout,  // Of the shortest delay. Can be cleared.
  late,     // A close callback, newest first; or an idle callback.
};

inline constexpr Way fifo_ways[]{Way::microtask, Way::tick,    Way::task,
                                 Way::io,        Way::batched, Way::timeout};
inline constexpr Way all_ways[]{Way::microtask, Way::tick,    Way::task, Way::io,
                                Way::batched,   Way::timeout, Way::late};
inline constexpr Way clearable_ways[]{Way::batched, Way::timeout};

inline std::ostream& operator<<(std::ostream& out, Way way) {
  constexpr const char* names[]{"microtask", "tick", "task", "io", "batched", "timeout", "late"};
  return out << names[static_cast<std::size_t>(way)];
}

/// The handle of a `batched` callback or of a timer.
struct Ticket {
  std::uint64_t batched = 0;
  TimerHandle timer{};
};

/// A callback with no destructor, which timers treat differently.
struct PlainCallback {
  void operator()() const { function(context); }
  void (*function)(void*);
  void* context;
};

class AnyLoop : detail::Pinned {
 public:
  /// Promises, handlers, watches and offloading, which no template argument changes.
  using Common = detail::LoopState;

  virtual ~AnyLoop() = default;
  virtual Common& common() = 0;

  virtual Ticket schedule(Way way, Task callback) = 0;
  /// The loop makes the copy, so it meets whatever the copy constructor does.
  virtual Ticket schedule_copy(Way way, const std::function<void()>& callback) = 0;
  virtual Ticket set_timeout(Task callback, Milliseconds delay) = 0;
  virtual Ticket set_interval(Task callback, Milliseconds delay) = 0;
  virtual Ticket set_plain_timeout(PlainCallback callback, Milliseconds delay) = 0;
  virtual void clear(Ticket ticket) = 0;
  virtual void retain(Ticket ticket) = 0;
  virtual bool pending(Ticket ticket) = 0;
  /// These two do nothing in a browser.
  virtual bool refresh(Ticket ticket) = 0;
  virtual void set_referenced(Ticket ticket, bool wanted) = 0;

  /// An async function that awaits `input`, calls `next` and returns the value.
  virtual Promise<int> await(Promise<int> input, Task next) = 0;
  virtual Promise<int> with_timeout(const Promise<int>& input, Milliseconds limit) = 0;
  virtual Promise<void> sleep(Milliseconds delay, std::stop_token stop) = 0;
  virtual void after_microtasks(Task callback) = 0;
  virtual void close(WatchHandle watch, Task callback) = 0;
  virtual Remote remote(std::size_t capacity) = 0;

  virtual void run() = 0;
  virtual void run(Task main) = 0;
  virtual bool run_once() = 0;
  virtual bool run_for(Milliseconds time) = 0;
  virtual bool alive() = 0;
  virtual std::optional<Instant> next_deadline() = 0;
  virtual void measure_load(bool wanted) = 0;
  virtual Stats stats() = 0;
  virtual void trim() = 0;

  virtual Instant now() = 0;
  /// Lets time pass as a busy callback would.
  virtual void spend(Instant time) = 0;
};

/// What a test may count on.
struct LoopTraits {
  /// On the default queue and policies: enough for a test in which those have no part.
  bool is_default = false;
  /// Once warm, its queue takes a small closure without allocating.
  bool reuses_memory = false;
  /// An empty queue keeps the block that it stands in, however large.
  bool keeps_last_block = false;
  /// Its promise jobs ask the queue for memory, and run without if there is none.
  bool queues_jobs = false;
};

struct LoopMaker {
  std::string name;
  Variant variant;
  std::unique_ptr<AnyLoop> (*make)(const LoopOptions&);
  LoopOptions options{};
  LoopTraits traits{};
};

inline std::ostream& operator<<(std::ostream& out, const LoopMaker& maker) {
  return out << maker.name;
}

}  // namespace tick::testing
