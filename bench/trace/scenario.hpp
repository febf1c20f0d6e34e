// A scenario after reading: a small JavaScript program as a tree of steps (docs/scenarios.md).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tickbench::trace {

enum class LoopKind { node, legacy, browser };
inline constexpr std::array all_loops{LoopKind::node, LoopKind::legacy, LoopKind::browser};

// clang-format off
enum class Op {
  log, busy, throw_text, repeat, recurse, again,
  next_tick, queue_microtask, set_immediate, set_timeout, set_interval,
  clear, refresh, ref, unref, io, close,
  promise, resolve, reject, then, catch_error, finally, all, race, any, all_settled,
  async, await, return_value,
  post_message, request_animation_frame, observe, mutate,
};
// clang-format on

/// As spelled in files and on the command line.
std::string_view name_of(LoopKind loop);
std::string_view name_of(Op op);
std::optional<Op> op_named(std::string_view name);

bool makes_promise(Op op);

/// An index into Scenario::names.
using Name = std::size_t;

/// A value as written in a step.
struct Operand {
  enum class Kind { undefined, text, named, previous, rejected };

  Kind kind = Kind::undefined;
  std::string text;
  Name name = 0;
  /// Inside Promise.resolve(). Once says it all: that call hands a promise back unchanged.
  bool resolved = false;

  bool is_promise() const { return resolved || (kind != Kind::undefined && kind != Kind::text); }
};

struct Step;
using Body = std::vector<Step>;

struct Step {
  Op op = Op::log;
  /// The text of `throw` or `reject`; for `log`, its pieces, each placeholder a piece of its own.
  std::vector<std::string> text;
  /// The N of `busy`, `repeat` and `recurse`, or an interval's `times`.
  std::int64_t count = 0;
  double ms = 0;
  /// The name that the step binds or acts on.
  std::optional<Name> name;
  /// The inputs of a combinator, or the step's one value (`on`, for a handler).
  std::vector<Operand> operands;
  Body body;
  std::optional<Body> otherwise;
};

struct Scenario {
  std::string title;
  bool module = false;
  Body main;
  std::vector<std::string> names;
  /// Top-level fields that the format does not have.
  std::vector<std::string> ignored_fields;
};

/// A fault in a scenario. The place is a path such as `main[2].setTimeout[0]`, or empty.
class ScenarioError : public std::runtime_error {
 public:
  ScenarioError(const std::string& place, const std::string& cause);
  std::string_view place() const { return {what(), place_size_}; }
  std::string_view cause() const { return what() + (place_size_ == 0 ? 0 : place_size_ + 2); }

 private:
  std::size_t place_size_;
};

/// A word from the file, quoted for a message.
std::string shown(const std::string& word);

std::string place_of(const Scenario& scenario, const Step& step);

/// The first thing in the scenario that the loop's runtime does not have.
std::optional<ScenarioError> find_lack(const Scenario& scenario, LoopKind loop);

}  // namespace tickbench::trace
