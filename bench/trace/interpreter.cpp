// What each step means, in calls to the public API of a real loop and its promises.
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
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

/// A run of a `recurse`: its counter, and the value that it saw.
struct Recursion : boost::intrusive_ref_counter<Recursion, boost::thread_unsafe_counter> {
  Recursion(const Step& recurse, std::int64_t counter, Value seen)
      : step(recurse), depth(counter), value(std::move(seen)) {}

  const Step& step;
  std::int64_t depth;
  Value value;
};

/// What a callback keeps of the place where it was made.
struct Scope {
  bool is_empty() const { return counter == 0 && value.is_undefined() && !recursion; }

  std::int64_t counter = 0;
  Value value;
  boost::intrusive_ptr<const Recursion> recursion;  // The nearest.
};

/// A body that is running.
struct Cursor {
  Body body;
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
  template <std::copyable Outcome, bool IsElse = false>
  auto handler(const Step& step, const Scope& scope) {
    return [this, &step, inner = scope](Outcome outcome) mutable {
      inner.value = Value(std::move(outcome));
      return call(IsElse ? *step.extras->otherwise : step.body(), std::move(inner));
    };
  }

  void after_jobs(int jobs, const Callback& callback) {
    if (jobs == 0) return callback();
    host_.schedule(
        Op::queue_microtask, [=, this] { after_jobs(jobs - 1, callback); }, 0);
  }

  Resolution call(Body body, Scope scope) {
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
    session_.budget.spend_steps(
        1 + (step.extras->operands.size() > 1 ? step.extras->operands.size() : 0));
    switch (step.op) {
      case Op::log:
        log(step, scope);
        break;
      case Op::busy:
        host_.advance(std::chrono::milliseconds(step.count()));
        session_.read_clock();
        break;
      case Op::throw_text:
        session_.budget.spend_throw();
        session_.add_frame(name_of(step.op), &step);
        throw Thrown{step.text()};
      case Op::repeat:
        return repeat(step, scope);
      case Op::recurse:
        return recurse(step, 1, scope.value);
      case Op::again:
        if (scope.recursion->depth >= scope.recursion->step.count()) break;
        return recurse(scope.recursion->step, scope.recursion->depth + 1, scope.recursion->value);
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
        cursor.result = evaluate(step.extras->operands.front(), cursor);
        break;
      default:
        if (!makes_promise(step.op)) {
          schedule(step, scope);
          break;
        }
        cursor.previous = make_promise(step, cursor);
        if (step.extras->name) bindings_[*step.extras->name].promise = cursor.previous;
        if (Timeline* timeline = session_.timeline()) timeline->made(step, cursor.previous);
    }
    session_.add_frame(name_of(step.op), &step);
  }

  void log(const Step& step, const Scope& scope) {
    std::string line;
    for (std::string_view rest = step.text(); !rest.empty();) {
      const std::string_view piece = take_log_piece(rest);
      if (piece == "{v}") {
        scope.value.print(line, session_.budget);
      } else if (piece == "{t}" || piece == "{i}") {
        session_.budget.append(line,
                               std::to_string(piece == "{t}" ? session_.ms() : scope.counter));
      } else {
        session_.budget.append(line, piece);
      }
    }
    session_.log(line);
  }

  void repeat(const Step& step, Scope scope) {
    for (scope.counter = 1; scope.counter <= step.count() && !session_.has_failed();
         ++scope.counter) {
      call(step.body(), scope);
    }
  }

  void recurse(const Step& step, std::int64_t depth, const Value& value) {
    call(step.body(), {depth, value, new Recursion(step, depth, value)});
  }

  void schedule(const Step& step, const Scope& scope) {
    Timeline* timeline = session_.timeline();
    const Timeline::Ticket ticket = timeline != nullptr ? timeline->next_ticket() : 0;
    const auto interval = step.op == Op::set_interval ? std::make_shared<Handle>() : nullptr;
    const auto without_scope = [this, &step] {  // Small enough to need no allocation.
      session_.start_callback(step, 0);
      call(step.body(), {});
    };
    auto with_scope = [this, &step, inner = scope, ticket, interval, runs = 0]() mutable {
      session_.start_callback(step, ticket);
      if (interval) inner.counter = ++runs;
      if (interval && runs == step.extras->times) host_.apply(Op::clear, *interval);
      call(step.body(), inner);
    };
    const bool is_plain = ticket == 0 && !interval && scope.is_empty();
    const Handle handle = host_.schedule(
        step.op, is_plain ? Callback(without_scope) : Callback(std::move(with_scope)), step.ms());
    if (interval) *interval = handle;
    if (timeline != nullptr) timeline->scheduled(step, handle);
    if (!step.extras->name) return;
    // A name can refresh a timeout after it has run.
    if (const auto* timer = std::get_if<tick::TimerHandle>(&handle)) host_.retain(*timer);
    Binding& binding = bindings_[*step.extras->name];
    (step.op == Op::observe ? binding.observer : binding.callback) = {handle, ticket};
  }

  void apply(const Step& step) {
    const Binding& binding = bindings_[*step.extras->name];
    const auto& [handle, ticket] = step.op == Op::mutate ? binding.observer : binding.callback;
    if (std::holds_alternative<std::monostate>(handle)) return;
    if (step.op == Op::refresh && !std::holds_alternative<tick::TimerHandle>(handle)) {
      throw std::runtime_error("refresh needs a timeout or an interval, but " +
                               spelling(*step.extras->name) + " names an immediate");
    }
    host_.apply(step.op, handle);
    if (Timeline* timeline = session_.timeline()) timeline->applied(step, ticket);
  }

  void settle(const Step& step, const Cursor& cursor) {
    const tick::Resolver<Value>& resolver = bindings_[*step.extras->name].resolver;
    if (!resolver.promise()) return;
    if (step.op == Op::resolve)
      return resolver.resolve(evaluate(step.extras->operands.front(), cursor));
    resolver.reject(
        error_of(step.text().data() == nullptr ? std::string_view("undefined") : step.text()));
  }

  Promise make_promise(const Step& step, const Cursor& cursor) {
    const Scope& scope = cursor.scope;
    if (step.op == Op::async) return call_async(step, scope);
    if (step.op == Op::promise) {
      return promises_.promise<Value>([&](tick::Resolver<Value> resolver) {
        if (Timeline* timeline = session_.timeline()) timeline->made(step, resolver.promise());
        bindings_[*step.extras->name].resolver = std::move(resolver);
        call(step.body(), scope);
      });
    }
    std::vector<Promise> inputs;
    inputs.reserve(step.extras->operands.size());
    for (const Operand& operand : step.extras->operands) {
      inputs.push_back(promises_.resolve(evaluate(operand, cursor)));
    }
    switch (step.op) {
      case Op::then:
        if (!step.extras->otherwise) return inputs[0].then(handler<Value>(step, scope));
        return inputs[0].then(handler<Value>(step, scope),
                              handler<std::exception_ptr, true>(step, scope));
      case Op::catch_error:
        return inputs[0].catch_error(handler<std::exception_ptr>(step, scope));
      case Op::finally:
        return inputs[0].finally([this, &step, scope] { return call(step.body(), scope); });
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

  Promise call_async(const Step& step, const Scope& scope) {
    return host_.call_async([this, cursor = Cursor{step.body(), scope}](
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
    if (!await.extras->otherwise) std::rethrow_exception(error);
    call(*await.extras->otherwise, cursor.scope);
  }

  Resolution evaluate(const Operand& operand, const Cursor& cursor) {
    switch (operand.kind) {
      case Operand::Kind::previous:
        return cursor.previous;
      case Operand::Kind::text:
        if (operand.resolved) return promises_.resolve(Value(operand.text));
        return Value(operand.text);
      case Operand::Kind::rejected:
        return promises_.reject<Value>(error_of(operand.text));
      case Operand::Kind::named:
        if (const Promise& named = bindings_[operand.name].promise) return named;
        throw std::runtime_error("unbound name: no promise is named " + spelling(operand.name) +
                                 " yet");
      default:
        return operand.resolved ? Resolution(resolved_) : Resolution();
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
  const Promise resolved_ = promises_.resolve(Value());
  std::vector<Binding> bindings_;
  std::size_t call_depth_ = 0;
};

}  // namespace

Trace run_scenario(const Scenario& scenario, const RunOptions& options) {
  if (const auto lack = find_lack(scenario, options.loop)) throw ScenarioError(*lack);
  return Interpreter(scenario, options).run(options.loop);
}

}  // namespace tickbench::trace
