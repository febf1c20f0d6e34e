#include "js/natives.hpp"

#include <fmt/format.h>
#include <js/Array.h>
#include <js/Conversions.h>
#include <js/Object.h>
#include <js/PropertyAndElement.h>
#include <js/StructuredClone.h>

#include <stdexcept>
#include <utility>

#include "js/session.hpp"
#include "trace/timeline.hpp"

namespace tickbench::js {
namespace {

using trace::Op;

/// The loop's handle of a callback. A JavaScript object owns it.
struct Ticket {
  trace::Handle handle;
  Journal::Id id;
  bool repeats;
};

constexpr JSClassOps ticket_operations = [] {
  JSClassOps operations{};
  operations.finalize = [](JS::GCContext* /*collector*/, JSObject* owner) {
    delete JS::GetMaybePtrFromReservedSlot<Ticket>(owner, 0);
  };
  return operations;
}();
constexpr JSClass ticket_class{"Ticket",
                               JSCLASS_HAS_RESERVED_SLOTS(1) | JSCLASS_FOREGROUND_FINALIZE,
                               &ticket_operations,
                               nullptr,
                               nullptr,
                               nullptr};

struct Call {
  JSContext* context;
  Session& session;
  JS::CallArgs arguments;

  double number(unsigned index) const {
    double value = 0;
    check(JS::ToNumber(context, arguments.get(index), &value));
    return value;
  }
  bool flag(unsigned index) const { return JS::ToBoolean(arguments.get(index)); }
  std::string text(unsigned index) const { return to_utf8(context, arguments.get(index)); }

  /// The first argument.
  Ticket& ticket() const {
    const JS::HandleValue owner = arguments.get(0);
    if (!owner.isObject() || JS::GetClass(&owner.toObject()) != &ticket_class) {
      throw std::invalid_argument("this is no timer of the loop");
    }
    return *JS::GetMaybePtrFromReservedSlot<Ticket>(&owner.toObject(), 0);
  }

  void give(const JS::Value& result) const { arguments.rval().set(result); }
  void give_ticket(const trace::Handle& handle, const Task& task) const {
    JSObject* owner = check(JS_NewObject(context, &ticket_class));
    JS::SetReservedSlot(owner, 0, JS::PrivateValue(new Ticket{handle, task.id, task.repeats}));
    give(JS::ObjectValue(*owner));
  }

  /// The first argument, noted as waiting.
  Task queued_task(std::string_view queue, std::string_view name, double delay_ms = 0) const {
    const std::size_t line = session.line_for_page();
    Task task = session.task_for(arguments.get(0), {queue, name, line, delay_ms});
    session.journal.queued(task.id);
    session.journal.add_frame(name, line);
    return task;
  }

  trace::Callback closure(const Task& task) const {
    return [&owner = session, task] { owner.call(task); };
  }
};

template <Op Kind>
void schedule(const Call& call) {
  constexpr bool is_timer = Kind == Op::set_timeout || Kind == Op::set_interval;
  const double ms = is_timer ? call.number(1) : 0;
  Task task = call.queued_task(trace::queue_of(Kind), name_of(Kind), ms > 0 ? ms : 0);
  task.repeats = Kind == Op::set_interval;
  const trace::Handle handle = call.session.loop().schedule(Kind, call.closure(task), ms);
  // On Node 10 a throw ends an interval, and refresh() can still start it again.
  if (task.repeats) call.session.loop().retain(std::get<tick::TimerHandle>(handle));
  if (!std::holds_alternative<std::monostate>(handle)) call.give_ticket(handle, task);
}

void after_microtasks(const Call& call) {
  // On the browser loop it also goes on to the next listener of an event, within the same task.
  const std::string_view queue = call.session.loop_kind() == trace::LoopKind::browser
                                     ? trace::queue_of(Op::post_message)
                                     : "rejections";
  const Task task = call.session.task_for(call.arguments.get(0), {queue, ""});
  call.session.loop().after_microtasks(call.closure(task));
}

void observe(const Call& call) {
  const Origin origin{trace::queue_of(Op::mutate), name_of(Op::mutate),
                      call.session.line_for_page()};
  const Task task = call.session.task_for(call.arguments.get(0), origin);
  call.give_ticket(call.session.loop().schedule(Op::observe, call.closure(task), 0), task);
}

void request_animation_frame(const Call& call) {
  constexpr Op kind = Op::request_animation_frame;
  const Task task = call.queued_task(trace::queue_of(kind), name_of(kind));
  const auto on_frame = [context = call.context, &session = call.session, task] {
    const JS::RootedValue time(context, JS::NumberValue(session.frame_time().count()));
    session.call(task, JS::HandleValueArray(time));
  };
  call.give_ticket(call.session.loop().schedule(kind, on_frame, 0), task);
}

void request_idle_callback(const Call& call) {
  const Task task = call.queued_task("idle", "requestIdleCallback");
  const auto on_idle = [context = call.context, &session = call.session,
                        task](const tick::IdleDeadline& deadline) {
    JS::RootedValueArray<2> arguments(context);
    arguments[0].setNumber(tick::Milliseconds(deadline.end).count());
    arguments[1].setBoolean(deadline.did_timeout);
    session.call(task, arguments);
  };
  call.give_ticket(call.session.loop().request_idle_callback(on_idle, call.number(1)), task);
}

template <Op Kind>
void apply(const Call& call) {
  const Ticket& ticket = call.ticket();
  call.session.loop().apply(Kind, ticket.handle);
  if (Kind == Op::clear) call.session.journal.cleared(ticket.id);
  if (Kind == Op::mutate) call.session.journal.repeats(ticket.id);
  call.session.journal.add_frame(name_of(Kind), call.session.line_for_page());
}

// The loop forgets a timeout that has run, so that the garbage collector can have its object.
void refresh(const Call& call) {
  Ticket& ticket = call.ticket();
  const Task task{Engine::instance().keep(call.arguments.get(1)), trace::queue_of(Op::set_timeout),
                  ticket.id, ticket.repeats};
  const tick::TimerHandle timer = call.session.loop().restart(
      std::get<tick::TimerHandle>(ticket.handle), call.closure(task), call.flag(2));
  const bool is_started = timer != tick::TimerHandle{};
  if (is_started) {
    ticket.handle = timer;
    call.session.journal.queued(ticket.id);
  }
  call.session.journal.add_frame(name_of(Op::refresh), call.session.line_for_page());
  call.give(JS::BooleanValue(is_started));
}

void now(const Call& call) { call.give(JS::NumberValue(call.session.read_clock().count())); }

void write(const Call& call) {
  call.session.journal.write(call.text(0), call.flag(1), call.session.line_for_page());
}

void run_program(const Call& call) { call.session.program.run(call.arguments); }

void promise_state(const Call& call) {
  if (!call.arguments.get(0).isObject()) return;
  const JS::RootedObject promise(call.context, &call.arguments[0].toObject());
  if (!JS::IsPromiseObject(promise)) return;
  const JS::PromiseState state = JS::GetPromiseState(promise);
  JS::RootedValueArray<2> pair(call.context);
  pair[0].set(to_js(call.context, state == JS::PromiseState::Pending     ? "pending"
                                  : state == JS::PromiseState::Fulfilled ? "fulfilled"
                                                                         : "rejected"));
  if (state != JS::PromiseState::Pending) pair[1].set(JS::GetPromiseResult(promise));
  call.give(JS::ObjectValue(*check(JS::NewArrayObject(call.context, pair))));
}

void clone(const Call& call) {
  check(JS_StructuredClone(call.context, call.arguments.get(0), call.arguments.rval(), nullptr,
                           nullptr));
}

void exit(const Call& call) { call.session.end({.status = JS::ToInt32(call.number(0))}); }

void fail(const Call& call) { call.session.fail(call.text(0)); }

void lack(const Call& call) {
  const std::size_t line = JS::ToUint32(call.number(1));
  call.session.end({.kind = Ending::Kind::lacked,
                    .cause = fmt::format("the {} loop lacks {}", name_of(call.session.loop_kind()),
                                         call.text(0)),
                    .line = line != 0 ? line : call.session.line()});
}

template <void (*Function)(const Call&)>
bool native(JSContext* context, unsigned count, JS::Value* values) {
  const Call call{context, Session::of(context), JS::CallArgsFromVp(count, values)};
  call.give(JS::UndefinedValue());
  return call.session.attempt([&] { Function(call); });
}

constexpr std::pair<const char*, JSNative> natives[]{
    {"nextTick", native<schedule<Op::next_tick>>},
    {"queueMicrotask", native<schedule<Op::queue_microtask>>},
    {"io", native<schedule<Op::io>>},
    {"close", native<schedule<Op::close>>},
    {"postMessage", native<schedule<Op::post_message>>},
    {"setTimeout", native<schedule<Op::set_timeout>>},
    {"setInterval", native<schedule<Op::set_interval>>},
    {"setImmediate", native<schedule<Op::set_immediate>>},
    {"afterMicrotasks", native<after_microtasks>},
    {"observe", native<observe>},
    {"requestAnimationFrame", native<request_animation_frame>},
    {"requestIdleCallback", native<request_idle_callback>},
    {"clear", native<apply<Op::clear>>},
    {"ref", native<apply<Op::ref>>},
    {"unref", native<apply<Op::unref>>},
    {"mutate", native<apply<Op::mutate>>},
    {"refresh", native<refresh>},
    {"now", native<now>},
    {"write", native<write>},
    {"runProgram", native<run_program>},
    {"promiseState", native<promise_state>},
    {"clone", native<clone>},
    {"exit", native<exit>},
    {"fail", native<fail>},
    {"lack", native<lack>},
};

}  // namespace

JSObject* make_natives(JSContext* context) {
  const JS::RootedObject host(context, check(JS_NewPlainObject(context)));
  for (const auto& [name, function] : natives) {
    check(JS_DefineFunction(context, host, name, function, 0, 0));
  }
  return host;
}

}  // namespace tickbench::js
