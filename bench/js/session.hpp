// One run of a program: where the engine and the loop meet.
//
// The engine hands its promise jobs to the loop, as microtasks. The loop calls JavaScript functions
// as closures, which turn a JavaScript throw into a C++ one so that the loop's rules for it apply.
// No C++ exception may cross the engine's frames: what the engine calls goes through attempt().
#pragma once

#include <js/Promise.h>

#include <concepts>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <tick/delay.hpp>

#include "js/engine.hpp"
#include "js/journal.hpp"
#include "js/program.hpp"
#include "js/run.hpp"
#include "js/spin_meter.hpp"
#include "js/watchdog.hpp"
#include "trace/host.hpp"

namespace tickbench::js {

/// A JavaScript function that the loop is to call.
struct Task {
  Root function;
  std::string_view queue;
  Journal::Id id = 0;
  bool repeats = false;
};

class Session final : private JS::JobQueue, private trace::LoopListener {
 public:
  Session(Engine& engine, const trace::RunOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() override;

  static Session& of(JSContext* context) {
    return *static_cast<Session*>(JS_GetContextPrivate(context));
  }

  Outcome run(const Script& script);

  /// Returns false, as the engine wants of a call that failed, if the work threw or the run is
  /// over.
  template <std::invocable Work>
  bool attempt(Work work) noexcept {
    try {
      if (!ending_) work();
      return !ending_;
    } catch (const CallFailed&) {
      return false;
    } catch (const std::exception& error) {
      fail(error.what());
      return false;
    }
  }

  // For natives.cpp and program.cpp.

  Task task_for(JS::HandleValue function, const Origin& origin);
  /// From the loop only.
  void call(const Task& task,
            const JS::HandleValueArray& arguments = JS::HandleValueArray::empty());
  JS::Value call_hook(const char* name, const JS::HandleValueArray& arguments);

  /// The first ending counts. No JavaScript runs after it, not even a `finally`.
  void end(Ending ending) noexcept;
  void fail(std::string cause) noexcept {
    end({Ending::Kind::failed, 0, std::move(cause), line()});
  }
  void fail_with_pending_error();
  /// Ends the run if the watchdog says so. Returns whether it goes on.
  bool is_within_limits();

  /// The line of the program that is running, or 0.
  std::size_t line() noexcept;
  /// The same where a page is to show it. Finding it is slow.
  std::size_t line_for_page() { return journal.keeps_timeline() ? line() : 0; }

  /// As the program reads it.
  tick::Milliseconds read_clock();
  tick::Milliseconds frame_time() const { return frame_time_; }
  trace::Host& loop() { return *loop_; }
  trace::LoopKind loop_kind() const { return loop_kind_; }

  Journal journal;
  Program program;

 private:
  /// On their way from a callback to the loop's handler. `Ended` goes on out of run().
  struct Thrown {
    Root value;
    std::size_t line;
  };
  struct Ended {};

  void start_prelude(const Script& script);
  void run_loop(const char* hook, std::string_view phase, std::string_view queue);
  void enter_engine(std::invocable auto work);
  void spin(SpinMeter& meter);
  void note_time();

  JSObject* getIncumbentGlobal(JSContext* /*context*/) override { return global_; }
  bool enqueuePromiseJob(JSContext* context, JS::HandleObject promise, JS::HandleObject job,
                         JS::HandleObject allocation_site, JS::HandleObject global) override;
  // Only the engine's debugger and shell use the rest.
  void runJobs(JSContext* /*context*/) override {}
  bool empty() const override { return false; }
  ::js::UniquePtr<SavedJobQueue> saveJobQueue(JSContext* /*context*/) override { return nullptr; }
#if MOZJS_MAJOR_VERSION >= 128
  bool isDrainingStopped() const override { return false; }
#endif

  void on_turn() override;
  void on_phase(tick::Phase phase) override;
  void on_uncaught(std::exception_ptr error) override;
  // The loop's own promises are not used.
  void on_job(tick::PromiseId /*job*/) override {}
  void on_unhandled(std::exception_ptr /*error*/) override {}

  Engine& engine_;
  JSContext* context_;
  trace::LoopKind loop_kind_;
  JS::RootedObject global_;
  JSAutoRealm realm_;
  JS::RootedObject hooks_;
  std::optional<Ending> ending_;
  SpinMeter readings_;
  SpinMeter turns_;
  tick::Milliseconds frame_time_{};
  std::unique_ptr<trace::Host> loop_;
  Watchdog watchdog_;
};

}  // namespace tickbench::js
