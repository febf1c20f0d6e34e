#include "js/session.hpp"

#include <js/ContextOptions.h>
#include <js/Exception.h>
#include <js/Interrupt.h>
#include <js/Stack.h>

#include <algorithm>
#include <utility>

#include "embedded/js_prelude.hpp"
#include "js/natives.hpp"
#include "trace/timeline.hpp"

namespace tickbench::js {
namespace {

// The engine calls this soon after another thread asks it to, even inside `for (;;);`.
bool may_go_on(JSContext* context) { return Session::of(context).is_within_limits(); }

void track_rejection(JSContext* context, bool /*muted*/, JS::HandleObject promise,
                     JS::PromiseRejectionHandlingState state, void* /*data*/) {
  const JS::AutoSaveExceptionState keep_pending_error(context);
  JS::RootedValueArray<2> arguments(context);
  arguments[0].setObject(*promise);
  arguments[1].setBoolean(state == JS::PromiseRejectionHandlingState::Handled);
  Session& session = Session::of(context);
  // It cannot fail but for a full stack, and nothing could be told of that from here.
  if (!session.attempt([&] { session.call_hook("rejection", arguments); })) {
    JS_ClearPendingException(context);
  }
}

}  // namespace

Outcome run_script(const Script& script, const trace::RunOptions& options) {
  Outcome outcome = Session(Engine::instance(), options).run(script);
  JS_GC(Engine::instance().context());  // Or the next run would add its memory to this one's.
  // An unclosed bracket in a CommonJS file is found in the function that the engine wraps it in.
  const std::size_t last_line = std::ranges::count(script.text, '\n') + 1;
  outcome.ending.line = std::min(outcome.ending.line, last_line);
  return outcome;
}

Session::Session(Engine& engine, const trace::RunOptions& options)
    : journal(options),
      program(engine.context()),
      engine_(engine),
      context_(engine.context()),
      loop_kind_(options.loop),
      global_(context_, engine.new_global()),
      realm_(context_, global_),
      hooks_(context_),
      loop_(trace::make_observed_host(options.loop, options.choices, *this)),
      watchdog_([this] { JS_RequestInterruptCallback(context_); }) {
  [[maybe_unused]] static const bool added_once = JS_AddInterruptCallback(context_, may_go_on);
  JS_SetContextPrivate(context_, this);
  JS::SetJobQueue(context_, this);
  JS::SetPromiseRejectionTrackerCallback(context_, track_rejection);
  // It makes each promise note where it was made, which is slow.
  JS::ContextOptionsRef(context_).setAsyncStack(journal.keeps_timeline());
}

Session::~Session() { JS_ClearPendingException(context_); }

Outcome Session::run(const Script& script) {
  const bool is_ready = attempt([&] {
    program.compile(script, loop_kind_);
    start_prelude(script);
  });
  if (!is_ready) fail_with_pending_error();
  try {
    run_loop("main", "main", "script");
    // A listener may give the loop more work, and is then called again.
    for (std::size_t before = -1; before != journal.moment.turn;) {
      before = journal.moment.turn;
      run_loop("beforeExit", "exit", "beforeExit");
    }
    run_loop("exit", "exit", "exit");
  } catch (const Ended&) {
    // The usual way out: the prelude ends every run, with the exit status.
  }
  return {journal.finish(), ending_.value_or(Ending{})};
}

void Session::start_prelude(const Script& script) {
  const JS::RootedObject host(context_, make_natives(context_));
  const auto set = [&](JS::HandleObject object, const char* name, const JS::Value& value) {
    check(JS_SetProperty(context_, object, name, JS::RootedValue(context_, value)));
  };
  set(host, "loop", to_js(context_, name_of(loop_kind_)));
  set(host, "file", to_js(context_, script.path));
  set(host, "source", to_js(context_, script.text));
  set(host, "nameInStacks", to_js(context_, program_name));
  set(host, "isModule", JS::BooleanValue(program.is_module()));
  set(global_, "host", JS::ObjectValue(*host));

  static const std::string body = "'use strict';" + std::string(embedded::js_prelude);
  const JS::RootedValue prelude(
      context_, JS::ObjectValue(*check(compile_function(context_, "prelude", body, {}))));
  JS::RootedValue result(context_);
  check(JS::Call(context_, JS::UndefinedHandleValue, prelude, JS::HandleValueArray::empty(),
                 &result));
  check(JS_GetProperty(context_, host, "hooks", &result));
  hooks_ = &result.toObject();
}

void Session::enter_engine(std::invocable auto work) {
  const bool returned = attempt([&] {
    note_time();
    work();
  });
  if (returned) return;
  JS::ExceptionStack thrown(context_);
  if (ending_ || !JS::StealPendingExceptionStack(context_, &thrown)) {
    fail("the engine gave up");
    throw Ended{};
  }
  throw Thrown{engine_.keep(thrown.exception()),
               journal.keeps_timeline() ? line_in(context_, thrown.stack(), program_name) : 0};
}

void Session::run_loop(const char* hook, std::string_view phase, std::string_view queue) {
  journal.moment.phase = phase;
  journal.enter(queue);
  loop_->run([&] {
    enter_engine([&] {
      if (phase == "main") journal.add_frame("start", 0);
      call_hook(hook, JS::HandleValueArray::empty());
    });
  });
}

Task Session::task_for(JS::HandleValue function, const Origin& origin) {
  return {engine_.keep(function), origin.queue, journal.add(origin)};
}

void Session::call(const Task& task, const JS::HandleValueArray& arguments) {
  enter_engine([&] {
    journal.started(task.id, task.queue);
    const JS::RootedValue function(context_, *task.function);
    JS::RootedValue ignored(context_);
    const bool returned =
        JS::Call(context_, JS::UndefinedHandleValue, function, arguments, &ignored);
    // On Node 10, an interval that throws ends.
    if (task.repeats && (returned || loop_kind_ != trace::LoopKind::legacy))
      journal.repeats(task.id);
    check(returned);
  });
}

JS::Value Session::call_hook(const char* name, const JS::HandleValueArray& arguments) {
  JS::RootedValue result(context_);
  check(JS::Call(context_, hooks_, name, arguments, &result));
  return result;
}

bool Session::enqueuePromiseJob(JSContext* /*context*/, JS::HandleObject /*promise*/,
                                JS::HandleObject job, JS::HandleObject allocation_site,
                                JS::HandleObject /*global*/) {
  return attempt([&] {
    const std::size_t queued_at = line_for_page();
    const std::size_t made_at = line_in(context_, allocation_site, program_name);
    const Origin origin{trace::queue_of(trace::Op::then), made_at != 0 ? "promise" : "", made_at};
    Task task = task_for(JS::RootedValue(context_, JS::ObjectValue(*job)), origin);
    journal.queued(task.id);
    journal.add_frame("job", queued_at);
    loop_->schedule(
        trace::Op::queue_microtask, [this, task = std::move(task)] { call(task); }, 0);
  });
}

void Session::on_turn() {
  if (ending_) throw Ended{};
  attempt([&] {
    ++journal.moment.turn;
    spin(turns_);
    journal.moment.phase = "";
    journal.enter("");
    journal.add_frame("turn", 0);
  });
}

void Session::on_phase(tick::Phase phase) {
  journal.moment.phase = tick::to_string(phase);
  if (phase == tick::Phase::render) frame_time_ = loop_->now();
}

void Session::on_uncaught(std::exception_ptr error) {
  try {
    std::rethrow_exception(std::move(error));
  } catch (const Thrown& thrown) {
    const bool is_reported = attempt([&] {
      journal.budget.spend_throw();
      journal.add_frame("throw", thrown.line);
      call_hook("uncaught", JS::HandleValueArray(JS::RootedValue(context_, *thrown.value)));
    });
    if (is_reported) return;
    fail_with_pending_error();
    throw Ended{};
  }
}

void Session::end(Ending ending) noexcept {
  if (ending_) return;
  ending_ = std::move(ending);
  JS_ClearPendingException(context_);  // A call that fails with none cannot be caught.
  JS_RequestInterruptCallback(context_);
}

void Session::fail_with_pending_error() {
  JS::ExceptionStack thrown(context_);
  JS::ErrorReportBuilder builder(context_);
  if (!ending_ && JS::StealPendingExceptionStack(context_, &thrown) &&
      builder.init(context_, thrown, JS::ErrorReportBuilder::NoSideEffects)) {
    end({Ending::Kind::failed, 0, builder.toStringResult().c_str(), builder.report()->lineno});
  }
  fail("the engine gave up");
}

bool Session::is_within_limits() {
  if (const auto verdict = watchdog_.verdict()) fail(*verdict);
  return !ending_;
}

std::size_t Session::line() noexcept try {
  constexpr std::uint32_t deepest_prelude = 32;
  JS::RootedObject stack(context_);
  check(
      JS::CaptureCurrentStack(context_, &stack, JS::StackCapture(JS::MaxFrames(deepest_prelude))));
  return line_in(context_, stack, program_name);
} catch (...) {
  JS_ClearPendingException(context_);
  return 0;
}

tick::Milliseconds Session::read_clock() {
  spin(readings_);
  return loop_->now();
}

void Session::spin(SpinMeter& meter) {
  if (meter.count(loop_->now())) loop_->advance(std::chrono::milliseconds(1));
  note_time();
}

void Session::note_time() {
  journal.moment.ms = std::chrono::floor<std::chrono::milliseconds>(loop_->now()).count();
  trace::Budget::require(journal.moment.ms, trace::limits::virtual_ms, "ms of virtual time");
}

}  // namespace tickbench::js
