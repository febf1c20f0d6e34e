#include "trace/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "trace/literals.hpp"

namespace tickbench::trace {
namespace {

// The JavaScript variables behind {i}, {v} and "^", and the statement behind `again`.
struct Variables {
  std::string counter, value, previous, again;
};

bool uses_previous(const Step& step) {
  return std::ranges::count(step.extras->operands, Operand::Kind::previous, &Operand::kind) != 0;
}

class Translator {
 public:
  explicit Translator(const Scenario& scenario) : scenario_(scenario) { steps(scenario.main, {}); }

  Listing listing;

 private:
  void steps(Body body, Variables variables) {
    for (std::size_t index = 0; index < body.size(); ++index) {
      const Step& step = body[index];
      listing.line_of[&step] = lines_ + 1;
      if (makes_promise(step.op)) {
        promise_step(step, variables, index + 1 < body.size() && uses_previous(body[index + 1]));
      } else {
        plain_step(step, variables);
      }
    }
  }

  void plain_step(const Step& step, Variables& variables) {
    Variables inner = variables;
    switch (step.op) {
      case Op::log:
        return line("log({});", log_text(step, variables));
      case Op::busy:
        return line("{}({});", helper("busy"), step.count());
      case Op::throw_text:
        return line("throw {};", js_string(step.text()));
      case Op::repeat:
        inner.counter = fresh('i');
        line("for (let {0} = 1; {0} <= {1}; {0}++) {{", inner.counter, step.count());
        return block(step.body(), inner, "}");
      case Op::recurse: {
        const std::string function = fresh('r');
        inner.counter = fresh('i');
        inner.again =
            fmt::format("if ({0} < {1}) {2}({0} + 1);", inner.counter, step.count(), function);
        line("(function {}({}) {{", function, inner.counter);
        return block(step.body(), inner, "})(1);");
      }
      case Op::again:
        return line("{}", variables.again);
      case Op::next_tick:
        return call_back("process.nextTick", step, variables);
      case Op::queue_microtask:
      case Op::io:
      case Op::close:
        return call_back(helper(name_of(step.op)), step, variables);
      case Op::post_message:
        return call_back(helper("post"), step, variables);
      case Op::clear:
        return act_on("handles", step, "cancel()");
      case Op::refresh:
      case Op::ref:
      case Op::unref:
        return act_on("handles", step, fmt::format("handle.{}()", name_of(step.op)));
      case Op::resolve:
        return act_on("settlers", step, fmt::format("resolve({})", operand(step, variables)));
      case Op::reject:
        return act_on(
            "settlers", step,
            fmt::format("reject({})", step.text().data() == nullptr ? "" : js_string(step.text())));
      case Op::await:
        return await(step, variables);
      case Op::return_value:
        return line("return {};", operand(step, variables));
      case Op::observe:
        line("{}.set({}, document.createTextNode(''));", helper("nodes"), name(step));
        line("new MutationObserver(() => {{");
        return block(
            step.body(), inner,
            fmt::format("}}).observe(nodes.get({}), {{ characterData: true }});", name(step)));
      case Op::mutate:
        return act_on("nodes", step, "appendData('.')");
      default:
        return handle_step(step, inner);
    }
  }

  // setImmediate, setTimeout, setInterval and requestAnimationFrame.
  void handle_step(const Step& step, Variables inner) {
    const bool repeats = step.op == Op::set_interval;
    const bool timed = repeats || step.op == Op::set_timeout;
    const std::string handle = step.extras->name || repeats ? fresh('h') : "";
    const std::string runs = repeats ? fresh('n') : "";
    if (repeats) line("let {} = 0;", runs);
    listing.line_of[&step] = lines_ + 1;
    line("{}{}(() => {{", declare(handle), name_of(step.op));
    if (repeats) {
      inner.counter = fresh('i');
      line("  const {} = ++{};", inner.counter, runs);
      line("  if ({} === {}) clearInterval({});", inner.counter, step.extras->times, handle);
    }
    block(step.body(), inner, timed ? fmt::format("}}, {});", step.ms()) : "});");
    if (!step.extras->name) return;
    const std::string_view cancel = timed                          ? "clearTimeout"
                                    : step.op == Op::set_immediate ? "clearImmediate"
                                                                   : "cancelAnimationFrame";
    line("{0}.set({1}, {{ handle: {2}, cancel: () => {3}({2}) }});", helper("handles"), name(step),
         handle, cancel);
  }

  void promise_step(const Step& step, Variables& variables, bool next_step_uses_it) {
    const std::string promise = step.extras->name || next_step_uses_it ? fresh('p') : "";
    const std::string start = declare(promise);
    Variables inner = variables;
    switch (step.op) {
      case Op::promise:
        line("{}new Promise((resolve, reject) => {{", start);
        line("  {}.set({}, {{ resolve, reject }});", helper("settlers"), name(step));
        block(step.body(), inner, "});");
        break;
      case Op::then:
      case Op::catch_error:
      case Op::finally: {
        const std::string parameter = step.op == Op::finally ? "" : (inner.value = fresh('v'));
        line("{}{}.{}(({}) => {{", start, operand(step, variables), name_of(step.op), parameter);
        if (step.extras->otherwise)
          block(step.body(), inner, fmt::format("}}, ({}) => {{", parameter));
        block(step.extras->otherwise ? *step.extras->otherwise : step.body(), inner, "});");
        break;
      }
      case Op::async:
        line("{}(async () => {{", start);
        block(step.body(), inner, "})();");
        break;
      default: {
        std::string inputs;
        for (const Operand& input : step.extras->operands) {
          inputs += (inputs.empty() ? "" : ", ") + expression(input, variables);
        }
        line("{}Promise.{}([{}]);", start, name_of(step.op), inputs);
      }
    }
    if (step.extras->name) line("{}.set({}, {});", helper("promises"), name(step), promise);
    variables.previous = promise;
  }

  void await(const Step& step, Variables& variables) {
    variables.value = fresh('v');
    if (!step.extras->otherwise) {
      return line("const {} = await {};", variables.value, operand(step, variables));
    }
    line("let {0}; try {{ {0} = await {1}; }} catch (e) {{", variables.value,
         operand(step, variables));
    line("  {} = e;", variables.value);
    block(*step.extras->otherwise, variables, "}");
  }

  void call_back(std::string_view function, const Step& step, const Variables& variables) {
    line("{}(() => {{", function);
    block(step.body(), variables, "});");
  }

  void act_on(std::string_view table, const Step& step, const std::string& call) {
    line("{}({}, {}, (x) => x.{});", helper("use"), helper(table), name(step), call);
  }

  std::string log_text(const Step& step, const Variables& variables) {
    std::string sum;
    for (std::string_view rest = step.text(); !rest.empty();) {
      const std::string_view piece = take_log_piece(rest);
      if (!sum.empty()) sum += " + ";
      if (piece == "{t}") {
        sum += fmt::format("show({}())", helper("now"));
      } else if (piece == "{i}" || piece == "{v}") {
        sum += fmt::format("show({})", piece == "{i}" ? variables.counter : variables.value);
      } else {
        sum += js_string(piece);
      }
    }
    return sum.empty() ? js_string("") : sum;
  }

  std::string operand(const Step& step, const Variables& variables) {
    return expression(step.extras->operands.front(), variables);
  }

  std::string expression(const Operand& value, const Variables& variables) {
    switch (value.kind) {
      case Operand::Kind::undefined:
        return value.resolved ? "Promise.resolve()" : "undefined";
      case Operand::Kind::text:
        return value.resolved ? "Promise.resolve(" + js_string(value.text) + ")"
                              : js_string(value.text);
      case Operand::Kind::named:
        helper("promises");
        return "named(" + js_string(scenario_.names[value.name]) + ")";
      case Operand::Kind::previous:
        return variables.previous;
      default:
        return "Promise.reject(" + js_string(value.text) + ")";
    }
  }

  void block(Body body, const Variables& variables, const std::string& closing) {
    ++depth_;
    steps(body, variables);
    --depth_;
    line("{}", closing);
  }

  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    listing.code.append(2 * depth_, ' ');
    listing.code += fmt::format(format, std::forward<Args>(args)...) + '\n';
    ++lines_;
  }

  static std::string declare(const std::string& variable) {
    return variable.empty() ? "" : "const " + variable + " = ";
  }
  std::string name(const Step& step) const {
    return js_string(scenario_.names[step.extras->name.value()]);
  }
  std::string fresh(char prefix) { return prefix + std::to_string(++serial_); }
  std::string_view helper(std::string_view called) {
    if (called == "now" || called == "busy") listing.helpers.insert("clock");
    return *listing.helpers.insert(called).first;
  }

  const Scenario& scenario_;
  std::size_t lines_ = 0;
  std::size_t depth_ = 0;
  std::size_t serial_ = 0;
};

}  // namespace

Listing list_steps(const Scenario& scenario) { return Translator(scenario).listing; }

}  // namespace tickbench::trace
