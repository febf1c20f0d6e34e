// What each step means, in calls to the public API of a real loop and its promises.
#include <stdexcept>
#include <utility>

#include "trace/session.hpp"

namespace tickbench::trace {
namespace {

/// How many jobs a module loader takes to start a module's body, and to pass on a throw from it.
struct ModuleJobs {
  int before_body;
  int before_throw;
};
constexpr ModuleJobs node_module{1, 4};
constexpr ModuleJobs browser_module{0, 1};

/// What a callback keeps of the place where it was made.
struct Scope {
  std::int64_t counter = 0;
  Value value;
  // The nearest `recurse`, its counter, and the value that it saw.
  const Step* recursion = nullptr;
  std::int64_t depth = 0;
  Value recursion_value;
};

/// A body that is running.
struct Cursor {
  const Body& body;
  Scope scope;
  std::size_t next = 0;
  Promise previous{};
  Resolution result{};  // Of the latest `await` or `return`.
};

/// One name can stand for one thing of each kind.
struct Binding {
  std::pair<Handle, Timeline::Ticket> callback;
  std::pair<Handle, Timeline::Ticket> observer;
  Promise promise;
  tick::Resolver<Value> resolver;
};

class Interpreter {
 public:
  Interpreter(const Scenario& scenario, const RunOptions& options)
      : scenario_(scenario), session_(scenario, options), bindings_(scenario.names.size()) {}

  Trace run(LoopKind loop) {
    if (!scenario_.module) return session_.finish([this] { call(scenario_.main, {}); });
    const ModuleJobs jobs = loop == LoopKind::browser ? browser_module : node_module;
    const Callback body = [&] {
      try {
        call(scenario_.main, {});
      } catch (const Thrown& thrown) {
        after_jobs(jobs.before_throw, [thrown] { throw Thrown(thrown); });
      }
    };
    return session_.finish([&] { after_jobs(jobs.before_body, body); });
  }

 private:
  void after_jobs(int jobs, const Callback& callback) {
    if (jobs == 0) return callback();
    host_.schedule(
        Op::queue_microtask, [=, this] { after_jobs(jobs - 1, callback); }, 0);
  }

  Resolution call(const Body& body, Scope scope) {
    Cursor cursor{body, std::move(scope)};
    advance(cursor);
    return cursor.result;
  }

  /// Runs steps up to the end, or through an `await`; returns whether it was an `await`.
  bool advance(Cursor& cursor) {
    struct Nested {
      std::size_t& depth;
      ~Nested() { --depth; }
    } const nested{++call_depth_};
    session_.attempt(nullptr, [&] {
      session_.budget.spend_steps(1);
      Budget::require(call_depth_, limits::call_depth, "bodies running inside each other");
    });
    while (cursor.next < cursor.body.size() && !session_.has_failed()) {
      const Step& step = cursor.body[cursor.next++];
      session_.attempt(&step, [&] { execute(step, cursor); });
      if (step.op == Op::await) return !session_.has_failed();
    }
    return false;
  }

  void execute(const Step& step, Cursor& cursor) {
    const Scope& scope = cursor.scope;
    session_.budget.spend_steps(1 + (step.operands.size() > 1 ? step.operands.size() : 0));
    switch (step.op) {
      case Op::log:
        log(step, scope);
        break;
      case Op::busy:
        host_.advance(std::chrono::milliseconds(step.count));
        session_.read_clock();
        break;
      case Op::throw_text:
        session_.budget.spend_throw();
        session_.add_frame(name_of(step.op), &step);
        throw Thrown{step.text.front()};
      case Op::repeat:
        return repeat(step, scope);
      case Op::recurse:
        return recurse(step, 1, scope.value);
      case Op::again:
        if (scope.depth >= scope.recursion->count) break;
        return recurse(*scope.recursion, scope.depth + 1, scope.recursion_value);
      case Op::clear:
      case Op::refresh:
      case Op::ref:
      case Op::unref:
      case Op::mutate:
        apply(step);
        break;
      case Op::resolve:
      case Op::reject:
        settle(step, cursor);
        break;
      case Op::await:
      case Op::return_value:
        cursor.result = evaluate(step.operands.front(), cursor);
        break;
      default:
        if (!makes_promise(step.op)) {
          schedule(step, scope);
          break;
        }
        cursor.previous = make_promise(step, cursor);
        if (step.name) bindings_[*step.name].promise = cursor.previous;
        if (Timeline* timeline = session_.timeline()) timeline->made(step, cursor.previous);
    }
    session_.add_frame(name_of(step.op), &step);
  }

  void log(const Step& step, const Scope& scope) {
    std::string line;
    for (const std::string& piece : step.text) {
      if (piece == "{v}") {
        scope.value.print(line, session_.budget);
      } else if (piece == "{t}" || piece == "{i}") {
        Value(std::to_string(piece == "{t}" ? session_.ms() : scope.counter))
            .print(line, session_.budget);
      } else {
        Value(piece).print(line, session_.budget);
      }
    }
    session_.log(std::move(line));
  }

  void repeat(const Step& step, Scope scope) {
    for (scope.counter = 1; scope.counter <= step.count && !session_.has_failed();
         ++scope.counter) {
      call(step.body, scope);
    }
  }

  void recurse(const Step& step, std::int64_t depth, const Value& value) {
    call(step.body, {depth, value, &step, depth, value});
  }

  void schedule(const Step& step, const Scope& scope) {
    Timeline* timeline = session_.timeline();
    const Timeline::Ticket ticket = timeline != nullptr ? timeline->next_ticket() : 0;
    const auto interval = step.op == Op::set_interval ? std::make_shared<Handle>() : nullptr;
    auto callback = [this, &step, inner = scope, ticket, interval, runs = 0]() mutable {
      session_.start_callback(step, ticket);
      if (interval) inner.counter = ++runs;
      if (interval && runs == step.count) host_.apply(Op::clear, *interval);
      call(step.body, inner);
    };
    const Handle handle = host_.schedule(step.op, std::move(callback), step.ms);
    if (interval) *interval = handle;
    if (timeline != nullptr) timeline->scheduled(step, handle);
    if (!step.name) return;
    // A name can refresh a timeout after it has run.
    if (const auto* timer = std::get_if<tick::TimerHandle>(&handle)) host_.retain(*timer);
    Binding& binding = bindings_[*step.name];
    (step.op == Op::observe ? binding.observer : binding.callback) = {handle, ticket};
  }

  void apply(const Step& step) {
    const Binding& binding = bindings_[*step.name];
    const auto& [handle, ticket] = step.op == Op::mutate ? binding.observer : binding.callback;
    if (std::holds_alternative<std::monostate>(handle)) return;
    if (step.op == Op::refresh && !std::holds_alternative<tick::TimerHandle>(handle)) {
      throw std::runtime_error("refresh needs a timeout or an interval, but " +
                               spelling(*step.name) + " names an immediate");
    }
    host_.apply(step.op, handle);
    if (Timeline* timeline = session_.timeline()) timeline->applied(step, ticket);
  }

  void settle(const Step& step, const Cursor& cursor) {
    const tick::Resolver<Value>& resolver = bindings_[*step.name].resolver;
    if (!resolver.promise()) return;
    if (step.op == Op::resolve) return resolver.resolve(evaluate(step.operands.front(), cursor));
    resolver.reject(
        error_of(step.text.empty() ? std::string_view("undefined") : step.text.front()));
  }

  Promise make_promise(const Step& step, const Cursor& cursor) {
    const Scope& scope = cursor.scope;
    if (step.op == Op::async) return call_async(step, scope);
    if (step.op == Op::promise) {
      return promises_.promise<Value>([&](tick::Resolver<Value> resolver) {
        if (Timeline* timeline = session_.timeline()) timeline->made(step, resolver.promise());
        bindings_[*step.name].resolver = std::move(resolver);
        call(step.body, scope);
      });
    }
    std::vector<Promise> inputs;
    inputs.reserve(step.operands.size());
    for (const Operand& operand : step.operands) {
      inputs.push_back(promises_.resolve(evaluate(operand, cursor)));
    }
    switch (step.op) {
      case Op::then:
        if (!step.otherwise) return inputs[0].then(handler<Value>(step.body, scope));
        return inputs[0].then(handler<Value>(step.body, scope),
                              handler<std::exception_ptr>(*step.otherwise, scope));
      case Op::catch_error:
        return inputs[0].catch_error(handler<std::exception_ptr>(step.body, scope));
      case Op::finally:
        return inputs[0].finally([this, &step, scope] { return call(step.body, scope); });
      case Op::all:
        return promises_.all<Value>(inputs);
      case Op::race:
        return promises_.race(inputs);
      case Op::any:
        session_.budget.spend_any();
        return promises_.any(inputs);
      default:
        return promises_.all_settled<Value>(inputs);
    }
  }

  template <std::copyable Outcome>
  std::function<Resolution(Outcome)> handler(const Body& body, const Scope& scope) {
    return [this, &body, inner = scope](Outcome outcome) mutable {
      inner.value = Value(std::move(outcome));
      return call(body, std::move(inner));
    };
  }

  Promise call_async(const Step& step, const Scope& scope) {
    return host_.call_async([this, cursor = Cursor{step.body, scope}](
                                const Value& value, const std::exception_ptr& error) mutable {
      if (cursor.next > 0) resume(cursor, value, error);
      const bool awaits = advance(cursor);
      return Pause{!awaits, std::exchange(cursor.result, {})};
    });
  }

  void resume(Cursor& cursor, const Value& value, const std::exception_ptr& error) {
    const Step& await = cursor.body[cursor.next - 1];
    cursor.scope.value = error ? Value(error) : value;
    if (!error || session_.has_failed()) return;
    session_.attempt(&await, [&] { session_.budget.spend_throw(); });
    if (!await.otherwise) std::rethrow_exception(error);
    call(*await.otherwise, cursor.scope);
  }

  Resolution evaluate(const Operand& operand, const Cursor& cursor) {
    switch (operand.kind) {
      case Operand::Kind::previous:
        return cursor.previous;
      case Operand::Kind::rejected:
        return promises_.reject<Value>(error_of(operand.text));
      case Operand::Kind::named:
        if (const Promise& named = bindings_[operand.name].promise) return named;
        throw std::runtime_error("unbound name: no promise is named " + spelling(operand.name) +
                                 " yet");
      default:
        const Value value = operand.kind == Operand::Kind::text ? Value(operand.text) : Value();
        return operand.resolved ? Resolution(promises_.resolve(value)) : Resolution(value);
    }
  }

  static std::exception_ptr error_of(std::string_view text) {
    return std::make_exception_ptr(Thrown{text});
  }

  std::string spelling(Name name) const { return shown(scenario_.names[name]); }

  const Scenario& scenario_;
  Session session_;
  Host& host_ = session_.host();
  tick::PromiseFactory& promises_ = host_.promises();
  std::vector<Binding> bindings_;
  std::size_t call_depth_ = 0;
};

}  // namespace

Trace run_scenario(const Scenario& scenario, const RunOptions& options) {
  if (const auto lack = find_lack(scenario, options.loop)) throw ScenarioError(*lack);
  return Interpreter(scenario, options).run(options.loop);
}

}  // namespace tickbench::trace
