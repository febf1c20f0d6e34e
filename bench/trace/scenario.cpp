#include "trace/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <initializer_list>

#include "support/escape.hpp"

namespace tickbench::trace {
namespace {

// In the order of Op.
// clang-format off
constexpr std::array op_names{
    "log", "busy", "throw", "repeat", "recurse", "again",
    "nextTick", "queueMicrotask", "setImmediate", "setTimeout", "setInterval",
    "clear", "refresh", "ref", "unref", "io", "close",
    "promise", "resolve", "reject", "then", "catch", "finally", "all", "race", "any", "allSettled",
    "async", "await", "return",
    "postMessage", "requestAnimationFrame", "observe", "mutate",
};
// clang-format on
static_assert(op_names.size() == static_cast<std::size_t>(Op::mutate) + 1);

bool is_one_of(Op op, std::initializer_list<Op> ops) {
  return std::find(ops.begin(), ops.end(), op) != ops.end();
}

bool lacks_op(LoopKind loop, Op op) {
  if (loop == LoopKind::browser) {
    return is_one_of(
        op, {Op::next_tick, Op::set_immediate, Op::refresh, Op::ref, Op::unref, Op::io, Op::close});
  }
  return is_one_of(op, {Op::post_message, Op::request_animation_frame, Op::observe, Op::mutate}) ||
         (loop == LoopKind::legacy &&
          is_one_of(op, {Op::queue_microtask, Op::any, Op::all_settled}));
}

using StepTest = std::function<bool(const Step&)>;

// The path from `body` down to the first step that passes.
std::optional<std::string> find_step(Body body, const StepTest& wanted) {
  for (std::size_t index = 0; index < body.size(); ++index) {
    const Step& step = body[index];
    if (wanted(step)) return fmt::format("[{}]", index);
    if (auto rest = find_step(step.body(), wanted)) {
      const bool under_do = is_one_of(step.op, {Op::repeat, Op::recurse, Op::promise});
      return fmt::format("[{}].{}{}", index, under_do ? "do" : name_of(step.op), *rest);
    }
    if (auto rest =
            step.extras->otherwise ? find_step(*step.extras->otherwise, wanted) : std::nullopt) {
      return fmt::format("[{}].else{}", index, *rest);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string_view name_of(LoopKind loop) {
  return std::array{"node", "node-legacy", "browser"}.at(static_cast<std::size_t>(loop));
}

std::string_view name_of(Op op) { return op_names.at(static_cast<std::size_t>(op)); }

std::optional<Op> op_named(std::string_view name) {
  const auto* found = std::find(op_names.begin(), op_names.end(), name);
  if (found == op_names.end()) return std::nullopt;
  return static_cast<Op>(found - op_names.begin());
}

bool makes_promise(Op op) {
  return is_one_of(op, {Op::promise, Op::then, Op::catch_error, Op::finally, Op::all, Op::race,
                        Op::any, Op::all_settled, Op::async});
}

std::string_view take_log_piece(std::string_view& text) {
  std::size_t at = text.find('{');
  for (; at != std::string_view::npos; at = text.find('{', at + 1)) {
    const std::string_view piece = text.substr(at, 3);
    if (piece == "{t}" || piece == "{i}" || piece == "{v}") break;
  }
  const std::string_view piece = text.substr(0, at == 0 ? 3 : at);
  text.remove_prefix(piece.size());
  return piece;
}

ScenarioError::ScenarioError(const std::string& place, const std::string& cause)
    : std::runtime_error(place.empty() ? cause : place + ": " + cause), place_size_(place.size()) {}

std::string shown(const std::string& word) {
  return '"' + escape_terminal(word.substr(0, 60)) + '"';
}

std::string place_of(const Scenario& scenario, const Step& step) {
  return "main" +
         find_step(scenario.main, [&](const Step& other) { return &other == &step; }).value_or("");
}

std::optional<ScenarioError> find_lack(const Scenario& scenario, LoopKind loop) {
  std::string lack;
  const auto error_at = [&](const std::string& place) {
    return ScenarioError(place, fmt::format("the {} loop lacks {}", name_of(loop), lack));
  };
  if (scenario.module && loop == LoopKind::legacy) {
    lack = "ES modules";
    return error_at("module");
  }
  const auto path = find_step(scenario.main, [&](const Step& step) {
    if (lacks_op(loop, step.op)) lack = name_of(step.op);
    // Node 10 spins through the last fraction of a ms, which never ends on a virtual clock.
    if (loop == LoopKind::legacy && step.ms() > 1 && std::trunc(step.ms()) != step.ms()) {
      lack = "fractional delays above 1 ms";
    }
    return !lack.empty();
  });
  if (!path) return std::nullopt;
  return error_at("main" + *path);
}

}  // namespace tickbench::trace
