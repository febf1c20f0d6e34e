// What the workloads ask of a subject: a thin adapter around one scheduler. Only run() is required.
// A subject gets the workloads whose concepts it meets.
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "workloads/harness/checks.hpp"
#include "workloads/harness/guarantees.hpp"

namespace tickbench {

using Milliseconds = std::chrono::milliseconds;

/// run() returns once no work is left.
template <class S>
concept Subject = std::default_initializable<S> && requires(S subject) {
  subject.run();
};

// The calls through which a callback can be deferred. Like the adapters' own they are forced
// inline: a closure that crosses a real call by reference costs more than queueing it does.

struct NextTick {
  template <class S, class F>
  [[gnu::always_inline]] static auto defer(S& subject, F&& task)
      -> decltype(subject.next_tick(std::forward<F>(task))) {
    return subject.next_tick(std::forward<F>(task));
  }
};

struct Microtask {
  template <class S, class F>
  [[gnu::always_inline]] static auto defer(S& subject, F&& task)
      -> decltype(subject.queue_microtask(std::forward<F>(task))) {
    return subject.queue_microtask(std::forward<F>(task));
  }
};

/// loop() has the promises of tick::NodeLoop.
template <class S>
concept HasPromises = Subject<S> && requires(S subject) {
  subject.loop().resolve().then(NumberedTask<>{});
};

/// Promises of another kind, each with one consumer. Every link of a chain is a queued job, and
/// detach() lets a chain run to its end.
template <class S>
concept HasOtherPromises = Subject<S> && requires(S subject, std::uint32_t (*link)(std::uint32_t)) {
  subject.detach(subject.then(subject.resolved(std::uint32_t{}), link));
};

struct Then {
  template <HasPromises S, class F>
  [[gnu::always_inline]] static void defer(S& subject, F&& task) {
    subject.loop().resolve().then(std::forward<F>(task));
  }
  template <HasOtherPromises S, class F>
  [[gnu::always_inline]] static void defer(S& subject, F task) {
    subject.detach(subject.then(subject.resolved(0), [task](std::uint32_t value) {
      task();
      return value;
    }));
  }
};

/// Set from a callback, it waits for the loop's next turn.
struct Immediate {
  template <class S, class F>
  [[gnu::always_inline]] static auto defer(S& subject, F&& task)
      -> decltype(subject.set_immediate(std::forward<F>(task))) {
    return subject.set_immediate(std::forward<F>(task));
  }
};

struct Message {
  template <class S, class F>
  [[gnu::always_inline]] static auto defer(S& subject, F&& task)
      -> decltype(subject.post_message(std::forward<F>(task))) {
    return subject.post_message(std::forward<F>(task));
  }
};

template <class S, class Call>
concept Defers = Subject<S> && requires(S subject) {
  Call::defer(subject, NumberedTask<>{});
};

template <class S>
concept ClearsImmediates = Subject<S> && requires(S subject) {
  subject.clear(subject.set_immediate(NumberedTask<>{}));
};

/// Timers are numbered, so that a subject with caller-owned handles can make them beforehand.
/// turn() makes one turn of the loop without waiting.
template <class S>
concept HasTimers = Subject<S> && requires(S subject, std::size_t number, Milliseconds delay) {
  subject.reserve_timers(number);
  subject.start_timer(number, NumberedTask<>{}, delay);
  subject.stop_timer(number);
  subject.turn();
};

template <class S>
concept RestartsTimers = HasTimers<S> && requires(S subject, std::size_t number) {
  subject.restart_timer(number, Milliseconds{});
};

template <class S>
concept HasIntervals = HasTimers<S> && requires(S subject, std::size_t number) {
  subject.start_interval(number, NumberedTask<>{}, Milliseconds{});
};

/// within(limit, task) puts a time limit on a pending promise and resolves it; the task follows.
template <class S>
concept LimitsTime = Subject<S> && requires(S subject) {
  subject.within(Milliseconds{}, NumberedTask<>{});
};

/// The task follows a sleep that is cancelled at once.
template <class S>
concept CancelsSleeps = Subject<S> && requires(S subject) {
  subject.sleep_and_cancel(Milliseconds{}, NumberedTask<>{});
};

/// Once for each subject, and for as long as it lives.
template <class S>
concept HandlesSignals = Subject<S> && requires(S subject) {
  subject.on_signal(0, NumberedTask<>{});
};

/// Another loop can wait for this one, and then call turn().
template <class S>
concept CanBeHosted = HasTimers<S> && requires(S subject) {
  { subject.poll_descriptor() } -> std::same_as<int>;
  { subject.poll_timeout_ms() } -> std::same_as<int>;
};

/// A Coroutine takes the subject's Loop as its first parameter, and spawn() sets it going.
/// Awaiting S::hop(settled) resumes it through the scheduler.
template <class S>
concept Awaits = Subject<S> && requires(S subject) {
  typename S::Loop;
  typename S::Coroutine;
  subject.loop();
  subject.settled();
};

/// on_data(socket, f) calls f with the bytes of each read, for as long as the subject lives.
/// stop(), from a callback, makes run() return although work is left.
template <class S>
concept ReadsSockets = Subject<S> && requires(S subject, void (*on_bytes)(std::string_view)) {
  subject.on_data(0, on_bytes);
  subject.stop();
};

/// Each remote serves one other thread, and keeps run() going until stop().
template <class S>
concept HasRemotes = Subject<S> && requires(S subject) {
  subject.remote().post(NumberedTask<>{});
  subject.stop();
};

/// A post waits while too many others do: as many as remote(capacity) says, or the traits' bound.
template <class S>
concept PushesBack = HasRemotes<S> &&(traits_of<S>.bound != unlimited || requires(S subject) {
  subject.remote(std::size_t{}).post(NumberedTask<>{});
});

// Optional members, which let a subject take its fastest path.

/// At most `count` deferred callbacks, of at most `bytes` each, are alive at a time.
template <Subject S>
void reserve_tasks(S& subject, std::size_t count, std::size_t bytes) {
  if constexpr (requires { subject.reserve_tasks(count, bytes); }) {
    subject.reserve_tasks(count, bytes);
  }
}

/// Many timers will have this delay.
template <HasTimers S>
void expect_delay(S& subject, Milliseconds delay) {
  if constexpr (requires { subject.expect_delay(delay); }) subject.expect_delay(delay);
}

/// Other threads will post as fast as they can, and only throughput counts.
template <HasRemotes S>
void expect_flood(S& subject) {
  if constexpr (requires { subject.expect_flood(); }) subject.expect_flood();
}

/// Calls `script` and runs what it scheduled: from inside the loop, if the subject prefers that.
template <Subject S, std::invocable Script>
void run_script(S& subject, Script script) {
  if constexpr (requires { subject.run_inside(script); }) {
    subject.run_inside(script);
  } else {
    script();
    subject.run();
  }
}

/// Sets timers that nobody will clear, which takes no handles where the subject owns its timers.
template <HasTimers S>
class Timeouts {
 public:
  Timeouts(S& subject, std::size_t count, Milliseconds delay) : subject_(subject), delay_(delay) {
    if constexpr (!owns_timers) subject.reserve_timers(count);
    expect_delay(subject, delay);
  }

  template <std::invocable F>
  void set(std::size_t number, F task) const {
    if constexpr (owns_timers) {
      subject_.set_timeout(task, delay_);
    } else {
      subject_.start_timer(number, task, delay_);
    }
  }

 private:
  static constexpr bool owns_timers = requires(S subject) {
    subject.set_timeout(NumberedTask<>{}, Milliseconds{});
  };
  S& subject_;
  Milliseconds delay_;
};

}  // namespace tickbench
