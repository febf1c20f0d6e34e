#include <algorithm>
#include <unordered_map>

#include "trace/field.hpp"

namespace tickbench::trace {
namespace {

using nlohmann::json;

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

std::string some_keys(const json::object_t& members) {
  std::string keys;
  for (const auto& [key, ignored] : members) {
    if (keys.size() < 200) keys += (keys.empty() ? "" : ", ") + shown(key);
  }
  return keys;
}

Op op_of(const Field& step) {
  step.require(step.value.is_object(), "a step such as {\"log\": \"text\"}");
  const auto& members = step.value.get_ref<const json::object_t&>();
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

std::vector<std::string> log_pieces(const Field& field, const Enclosure& scope) {
  const std::string& text = field.text();
  std::vector<std::string> pieces;
  std::size_t start = 0;
  for (std::size_t at = text.find('{'); at != std::string::npos; at = text.find('{', at + 1)) {
    const std::string piece = text.substr(at, 3);
    if (piece != "{t}" && piece != "{i}" && piece != "{v}") continue;
    if (piece == "{i}" && !scope.has_counter) {
      field.fail("{i} needs an enclosing repeat, recurse or setInterval");
    }
    if (piece == "{v}" && !scope.has_value) {
      field.fail("{v} needs an earlier await or an enclosing then or catch");
    }
    if (at > start) pieces.push_back(text.substr(start, at - start));
    pieces.push_back(piece);
    start = at + piece.size();
  }
  if (start < text.size()) pieces.push_back(text.substr(start));
  return pieces;
}

class StepReader {
 public:
  explicit StepReader(std::vector<std::string>& names) : names_(names) {}

  Body main(const Field& field) {
    Body steps = body(field, {});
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
    Body steps(length);
    for (std::size_t index = 0; index < length; ++index) {
      const Field item = field.item(index);
      Step& step = steps[index];
      step.op = op_of(item);
      if (step.op == Op::return_value && (kind == Enclosure::Kind::plain || index + 1 < length)) {
        item.fail("return must be the last step of an async body or a then, catch or finally");
      }
      if (step.op == Op::await && kind != Enclosure::Kind::async) {
        item.fail("await must stand directly in an async body");
      }
      read(step, item, scope);
      scope.after_promise = makes_promise(step.op);
      scope.has_value |= step.op == Op::await;
      if (scope.after_promise && step.name) uses_[*step.name].is_promise = true;
    }
    return steps;
  }

  void read(Step& step, const Field& field, const Enclosure& scope) {
    const Field argument = field[std::string(name_of(step.op))];
    Enclosure inner = scope;
    if (field.has("name") || step.op == Op::observe) step.name = name(field["name"]);
    if (field.has("ms")) {
      field["ms"].require(field["ms"].value.is_number(), "a number");
      step.ms = field["ms"].value.get<double>();
    }
    switch (step.op) {
      case Op::log:
        step.text = log_pieces(argument, scope);
        break;
      case Op::busy:
        step.count = argument.whole_number(0);
        break;
      case Op::throw_text:
        step.text = {argument.text()};
        break;
      case Op::repeat:
      case Op::recurse:
        step.count = argument.whole_number(0);
        inner.has_counter = true;
        inner.in_recurse |= step.op == Op::recurse;
        step.body = body(field["do"], inner);
        break;
      case Op::again:
        argument.require(argument.value == true, "true");
        if (!scope.in_recurse) field.fail("again needs an enclosing recurse");
        break;
      case Op::set_interval:
        step.count = field["times"].whole_number(1);
        inner.has_counter = true;
        step.body = body(argument, inner);
        break;
      case Op::clear:
      case Op::refresh:
      case Op::ref:
      case Op::unref:
      case Op::mutate:
        step.name = name(argument);
        break;
      case Op::promise:
        step.name = name(argument);
        if (field.has("do")) step.body = body(field["do"], inner);
        break;
      case Op::resolve:
        step.name = name(argument);
        step.operands = {field.has("value") ? operand(field["value"], scope) : Operand{}};
        break;
      case Op::reject:
        step.name = name(argument);
        if (field.has("value") && !field["value"].value.is_null()) {
          step.text = {field["value"].text()};
        }
        break;
      case Op::then:
      case Op::catch_error:
      case Op::finally:
        step.operands = {source(field, scope)};
        inner.has_value |= step.op != Op::finally;
        step.body = body(argument, inner, Enclosure::Kind::handler);
        if (field.has("else"))
          step.otherwise = body(field["else"], inner, Enclosure::Kind::handler);
        break;
      case Op::all:
      case Op::race:
      case Op::any:
      case Op::all_settled:
        for (std::size_t index = 0; index < argument.length("a list of values"); ++index) {
          step.operands.push_back(operand(argument.item(index), scope));
        }
        break;
      case Op::await:
      case Op::return_value:
        step.operands = {operand(argument, scope)};
        inner.has_value = true;
        if (field.has("else")) step.otherwise = body(field["else"], inner);
        break;
      default:
        step.body = body(argument, inner,
                         step.op == Op::async ? Enclosure::Kind::async : Enclosure::Kind::plain);
    }
  }

  // The promise that a handler is attached to.
  Operand source(const Field& step, const Enclosure& scope) {
    if (!step.has("on") || step["on"].value.is_null()) return {.text = "", .resolved = true};
    Operand promise = operand(step["on"], scope);
    step["on"].require(promise.is_promise(), R"(a promise: "$name", "^", resolved or rejected)");
    return promise;
  }

  Operand operand(const Field& field, const Enclosure& scope) {
    if (field.value.is_null()) return {};
    if (field.value.size() == 1 && field.has("resolved")) {
      Operand inner = operand(field["resolved"], scope);
      inner.resolved = true;
      return inner;
    }
    if (field.value.size() == 1 && field.has("rejected")) {
      return {.kind = Operand::Kind::rejected, .text = field["rejected"].text()};
    }
    field.require(field.value.is_string(), R"(null, text, {"resolved": ...} or {"rejected": ...})");
    const std::string& text = field.text();
    if (text == "^") {
      if (!scope.after_promise)
        field.fail("\"^\" needs a step just before it that makes a promise");
      return {.kind = Operand::Kind::previous, .text = ""};
    }
    if (!text.starts_with('$')) return {.kind = Operand::Kind::text, .text = text};
    const Name named = intern(text.substr(1));
    if (named == unbound_)
      field.fail("unbound name: no step makes a promise named " + shown(names_[named]));
    uses_[named].is_read = true;
    return {.kind = Operand::Kind::named, .text = "", .name = named};
  }

  Name name(const Field& field) {
    if (field.text().empty()) field.fail("a name cannot be empty");
    return intern(field.text());
  }

  Name intern(const std::string& spelling) {
    const auto [entry, is_new] = index_.try_emplace(spelling, names_.size());
    if (is_new) {
      names_.push_back(spelling);
      uses_.emplace_back();
    }
    return entry->second;
  }

  struct Use {
    bool is_read = false;  // As "$name".
    bool is_promise = false;
  };

  std::vector<std::string>& names_;
  std::vector<Use> uses_;
  std::optional<Name> unbound_;
  std::unordered_map<std::string, Name> index_;
};

}  // namespace

Body read_main(const Field& main, std::vector<std::string>& names) {
  return StepReader(names).main(main);
}

}  // namespace tickbench::trace
