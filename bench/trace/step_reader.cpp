#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "trace/field.hpp"
#include "trace/limits.hpp"

namespace tickbench::trace {
namespace {

bool takes_option(Op op, std::string_view option) {
  const bool timed = op == Op::set_timeout || op == Op::set_interval;
  if (option == "do") return op == Op::repeat || op == Op::recurse || op == Op::promise;
  if (option == "ms") return timed;
  if (option == "times") return op == Op::set_interval;
  if (option == "value") return op == Op::resolve || op == Op::reject;
  if (option == "else") return op == Op::then || op == Op::await;
  if (option == "on") return op == Op::then || op == Op::catch_error || op == Op::finally;
  return option == "name" &&
         (timed || op == Op::set_immediate || op == Op::observe ||
          op == Op::request_animation_frame || (makes_promise(op) && op != Op::promise));
}

std::string some_keys(const Field::Members& members) {
  std::string keys;
  for (const auto& [key, ignored] : members) {
    if (keys.size() < 200) keys += (keys.empty() ? "" : ", ") + shown(key);
  }
  return keys;
}

Op op_of(const Field& step) {
  step.require(step.is_object(), "a step such as {\"log\": \"text\"}");
  const auto& members = step.members();
  std::optional<Op> op;
  for (const auto& [key, ignored] : members) {
    const auto named = op_named(key);
    if (named && op) {
      step.fail(fmt::format("a step takes one op, but this has both \"{}\" and \"{}\"",
                            name_of(*op), key));
    }
    if (named) op = named;
  }
  if (members.empty()) step.fail("a step needs an op");
  if (!op) step.fail("unknown op among the keys " + some_keys(members));
  for (const auto& [key, ignored] : members) {
    if (key != name_of(*op) && !takes_option(*op, key)) {
      step.fail(fmt::format("\"{}\" has no option {}", name_of(*op), shown(key)));
    }
  }
  return *op;
}

// What the steps of a body may refer to.
struct Enclosure {
  enum class Kind { plain, handler, async };

  Kind kind = Kind::plain;
  std::size_t nesting = 0;
  bool has_counter = false;
  bool has_value = false;
  bool in_recurse = false;
  bool after_promise = false;
};

void check_placeholders(std::string_view text, const Field& field, const Enclosure& scope) {
  while (!text.empty()) {
    const std::string_view piece = take_log_piece(text);
    if (piece == "{i}" && !scope.has_counter) {
      field.fail("{i} needs an enclosing repeat, recurse or setInterval");
    }
    if (piece == "{v}" && !scope.has_value) {
      field.fail("{v} needs an earlier await or an enclosing then or catch");
    }
  }
}

// What most steps have, and most handlers.
constexpr Operand resolved_to_nothing{.resolved = true};
constexpr Operand previous_promise{.kind = Operand::Kind::previous};
constexpr Step::Extras no_extras{};
constexpr Step::Extras plain_handler{.operands = {&resolved_to_nothing, 1}};
constexpr Step::Extras chained_handler{.operands = {&previous_promise, 1}};

class StepReader {
 public:
  explicit StepReader(Scenario& scenario)
      : memory_(scenario.memory.get()), names_(scenario.names) {}

  Body main(const Field& field) {
    const Body steps = body(field, {});
    const auto unbound =
        std::ranges::find_if(uses_, [](Use use) { return use.is_read && !use.is_promise; });
    if (unbound != uses_.end()) {
      // A second reading stops at its first use. Keeping every name's place could take gigabytes.
      unbound_ = static_cast<Name>(unbound - uses_.begin());
      body(field, {});
    }
    return steps;
  }

 private:
  Body body(const Field& field, Enclosure scope, Enclosure::Kind kind = Enclosure::Kind::plain) {
    const std::size_t length = field.length("a list of steps");
    if (scope.nesting++ > limits::nesting) {
      throw ScenarioError(
          "main", fmt::format("nested deeper than the limit of {} bodies", limits::nesting));
    }
    scope.kind = kind;
    scope.after_promise = false;
    const std::span steps = make<Step>(length);
    std::size_t index = 0;
    field.for_each_item("a list of steps", [&](const Field& item) {
      Step& step = steps[index++];
      step.op = op_of(item);
      if (step.op == Op::return_value && (kind == Enclosure::Kind::plain || index < length)) {
        item.fail("return must be the last step of an async body or a then, catch or finally");
      }
      if (step.op == Op::await && kind != Enclosure::Kind::async) {
        item.fail("await must stand directly in an async body");
      }
      Step::Extras extras;
      read(step, extras, item, scope);
      step.extras = keep(extras);
      scope.after_promise = makes_promise(step.op);
      scope.has_value |= step.op == Op::await;
      if (scope.after_promise && extras.name) uses_[*extras.name].is_promise = true;
    });
    return steps;
  }

  void read(Step& step, Step::Extras& extras, const Field& field, const Enclosure& scope) {
    const Field& argument = field[name_of(step.op)];
    Enclosure inner = scope;
    if (field.has("name") || step.op == Op::observe) extras.name = name(field["name"]);
    if (field.has("ms")) step.number = field["ms"].number();
    switch (step.op) {
      case Op::log:
        step.set_text(keep(argument.text()));
        check_placeholders(step.text(), argument, scope);
        break;
      case Op::busy:
        step.number = static_cast<double>(argument.whole_number(0));
        break;
      case Op::throw_text:
        step.set_text(keep(argument.text()));
        break;
      case Op::repeat:
      case Op::recurse:
        step.number = static_cast<double>(argument.whole_number(0));
        inner.has_counter = true;
        inner.in_recurse |= step.op == Op::recurse;
        step.set_body(body(field["do"], inner));
        break;
      case Op::again:
        argument.require(argument.spelling() == "true", "true");
        if (!scope.in_recurse) field.fail("again needs an enclosing recurse");
        break;
      case Op::set_interval:
        extras.times = field["times"].whole_number(1);
        inner.has_counter = true;
        step.set_body(body(argument, inner));
        break;
      case Op::clear:
      case Op::refresh:
      case Op::ref:
      case Op::unref:
      case Op::mutate:
        extras.name = name(argument);
        break;
      case Op::promise:
        extras.name = name(argument);
        if (field.has("do")) step.set_body(body(field["do"], inner));
        break;
      case Op::resolve:
        extras.name = name(argument);
        extras.operands = keep(field.has("value") ? operand(field["value"], scope) : Operand{});
        break;
      case Op::reject:
        extras.name = name(argument);
        if (field.has("value") && !field["value"].is_null()) {
          step.set_text(keep(field["value"].text()));
        }
        break;
      case Op::then:
      case Op::catch_error:
      case Op::finally:
        extras.operands = source(field, scope);
        inner.has_value |= step.op != Op::finally;
        step.set_body(body(argument, inner, Enclosure::Kind::handler));
        if (field.has("else"))
          extras.otherwise = body(field["else"], inner, Enclosure::Kind::handler);
        break;
      case Op::all:
      case Op::race:
      case Op::any:
      case Op::all_settled:
        extras.operands = operands(argument, scope);
        break;
      case Op::await:
      case Op::return_value:
        extras.operands = keep(operand(argument, scope));
        inner.has_value = true;
        if (field.has("else")) extras.otherwise = body(field["else"], inner);
        break;
      default:
        step.set_body(body(argument, inner,
                           step.op == Op::async ? Enclosure::Kind::async : Enclosure::Kind::plain));
    }
  }

  // The promise that a handler is attached to.
  std::span<const Operand> source(const Field& step, const Enclosure& scope) {
    if (!step.has("on") || step["on"].is_null()) return plain_handler.operands;
    const Operand promise = operand(step["on"], scope);
    step["on"].require(promise.is_promise(), R"(a promise: "$name", "^", resolved or rejected)");
    return keep(promise);
  }

  std::span<const Operand> operands(const Field& list, const Enclosure& scope) {
    const std::span values = make<Operand>(list.length("a list of values"));
    auto next = values.begin();
    list.for_each_item("a list of values",
                       [&](const Field& item) { *next++ = operand(item, scope); });
    return values;
  }

  Operand operand(const Field& field, const Enclosure& scope) {
    if (field.is_null()) return {};
    if (field.members().size() == 1 && field.has("resolved")) {
      Operand inner = operand(field["resolved"], scope);
      inner.resolved = true;
      return inner;
    }
    if (field.members().size() == 1 && field.has("rejected")) {
      return {.kind = Operand::Kind::rejected, .text = keep(field["rejected"].text())};
    }
    field.require(field.is_string(), R"(null, text, {"resolved": ...} or {"rejected": ...})");
    const std::string text = field.text();
    if (text == "^") {
      if (!scope.after_promise)
        field.fail("\"^\" needs a step just before it that makes a promise");
      return {.kind = Operand::Kind::previous};
    }
    if (!text.starts_with('$')) return {.kind = Operand::Kind::text, .text = keep(text)};
    const Name named = intern(text.substr(1));
    if (named == unbound_)
      field.fail("unbound name: no step makes a promise named " + shown(names_[named]));
    uses_[named].is_read = true;
    return {.kind = Operand::Kind::named, .name = named};
  }

  Name name(const Field& field) {
    if (field.text().empty()) field.fail("a name cannot be empty");
    return intern(field.text());
  }

  Name intern(const std::string& spelling) {
    const auto [entry, is_new] = index_.try_emplace(spelling, static_cast<Name>(names_.size()));
    if (is_new) {
      names_.push_back(spelling);
      uses_.emplace_back();
    }
    return entry->second;
  }

  template <std::default_initializable T>
  std::span<T> make(std::size_t count) {
    T* first = memory_.allocate_object<T>(std::max<std::size_t>(count, 1));
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  // These copy into the scenario's memory.
  std::string_view keep(std::string_view text) {
    const std::span kept = make<char>(text.size());
    std::ranges::copy(text, kept.begin());
    return {kept.data(), kept.size()};
  }
  std::span<const Operand> keep(const Operand& operand) {
    if (operand.kind == Operand::Kind::previous) return chained_handler.operands;
    return {memory_.new_object<Operand>(operand), 1};
  }
  const Step::Extras* keep(const Step::Extras& extras) {
    if (!extras.otherwise && !extras.name && extras.times == 0) {
      for (const Step::Extras* common : {&no_extras, &plain_handler, &chained_handler}) {
        if (extras.operands.data() == common->operands.data()) return common;
      }
    }
    return memory_.new_object<Step::Extras>(extras);
  }

  struct Use {
    bool is_read = false;  // As "$name".
    bool is_promise = false;
  };

  std::pmr::polymorphic_allocator<> memory_;
  std::vector<std::string>& names_;
  std::vector<Use> uses_;
  std::optional<Name> unbound_;
  std::unordered_map<std::string, Name> index_;
};

}  // namespace

void read_main(const Field& main, Scenario& scenario) {
  scenario.main = StepReader(scenario).main(main);
}

}  // namespace tickbench::trace
