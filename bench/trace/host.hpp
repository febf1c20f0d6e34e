// The public API of a loop behind virtual calls, so that the interpreter and the JavaScript
// engine's bindings are compiled once, and not for each loop and queue. Nothing here decides an
// order.
#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <tick/handles.hpp>
#include <tick/idle_deadline.hpp>
#include <tick/observer.hpp>
#include <tick/promise_factory.hpp>
#include <variant>

#include "trace/choices.hpp"
#include "trace/scenario.hpp"
#include "trace/value.hpp"

namespace tickbench::trace {

using Callback = std::function<void()>;
using Promise = tick::Promise<Value>;
using Resolution = tick::Resolution<Value>;
using Handle = std::variant<std::monostate, tick::TimerHandle, tick::ImmediateHandle,
                            tick::FrameHandle, tick::MutationHandle, tick::IdleHandle>;
using IdleCallback = std::function<void(const tick::IdleDeadline&)>;

/// Why an async body has paused: to await the resolution, or for good, to return it.
struct Pause {
  bool returns;
  Resolution resolution;
};

/// Runs on to the next pause, given the value or the error of the last await.
using AsyncBody = std::function<Pause(const Value&, const std::exception_ptr&)>;

/// What a loop tells of its own accord.
class LoopListener {
 public:
  virtual void on_turn() = 0;
  virtual void on_phase(tick::Phase phase) = 0;
  virtual void on_job(tick::PromiseId job) = 0;
  virtual void on_uncaught(std::exception_ptr error) = 0;
  virtual void on_unhandled(std::exception_ptr error) = 0;

 protected:
  ~LoopListener() = default;
};

class Host {
 public:
  virtual ~Host() = default;

  virtual void run(const Callback& main) = 0;
  virtual void stop() = 0;
  virtual std::chrono::nanoseconds now() = 0;
  virtual void advance(std::chrono::milliseconds time) = 0;

  /// For each op that takes a callback and makes no promise. The loop must have the op.
  virtual Handle schedule(Op op, Callback callback, double ms) = 0;
  /// For clear, refresh, ref, unref and mutate.
  virtual void apply(Op op, const Handle& handle) = 0;
  virtual void retain(tick::TimerHandle timer) = 0;
  virtual bool pending(tick::TimerHandle timer) = 0;

  // For a JavaScript engine, which has promises and a garbage collector of its own.
  virtual void after_microtasks(Callback callback) = 0;
  /// Refreshes a timer, or else revives it with `callback`. Empty if the runtime would do neither.
  virtual tick::TimerHandle restart(tick::TimerHandle timer, Callback callback,
                                    bool was_unreferenced) = 0;
  /// Empty on a loop that has none.
  virtual tick::IdleHandle request_idle_callback(IdleCallback callback, double timeout_ms) = 0;

  virtual tick::PromiseFactory& promises() = 0;
  /// Runs the body in a real coroutine.
  virtual Promise call_async(AsyncBody body) = 0;
};

/// The loop as users get it, but for its clock. It tells of errors, and not of turns, phases or
/// jobs.
std::unique_ptr<Host> make_default_host(LoopKind loop, LoopListener& listener);
std::unique_ptr<Host> make_observed_host(LoopKind loop, const Choices& choices,
                                         LoopListener& listener);

}  // namespace tickbench::trace
