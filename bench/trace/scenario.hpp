// A scenario after reading: a small JavaScript program as a tree of steps (docs/scenarios.md).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tickbench::trace {

enum class LoopKind { node, legacy, browser };
inline constexpr std::array all_loops{LoopKind::node, LoopKind::legacy, LoopKind::browser};

// clang-format off
enum class Op : std::uint8_t {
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
using Name = std::uint32_t;

/// A value as written in a step.
struct Operand {
  enum class Kind : std::uint8_t { undefined, text, named, previous, rejected };

  Kind kind = Kind::undefined;
  /// Inside Promise.resolve(). Once says it all: that call hands a promise back unchanged.
  bool resolved = false;
  Name name = 0;
  std::string_view text{};

  bool is_promise() const { return resolved || (kind != Kind::undefined && kind != Kind::text); }
};

class Step;
using Body = std::span<const Step>;

/// A file may have over a million, so what few steps have is kept apart.
class Step {
 public:
  struct Extras {
    /// The inputs of a combinator, or the step's one value (`on`, for a handler).
    std::span<const Operand> operands{};
    std::optional<Body> otherwise{};
    /// The name that the step binds or acts on.
    std::optional<Name> name{};
    std::int64_t times = 0;  // Of an interval.
  };

  /// The delay of a timer, or the N of `busy`, `repeat` and `recurse`.
  double number = 0;
  const Extras* extras = nullptr;
  Op op = Op::log;

  double ms() const { return op == Op::set_timeout || op == Op::set_interval ? number : 0; }
  std::int64_t count() const { return static_cast<std::int64_t>(number); }

  /// A step has a body or a text, never both. That of `reject` may be absent, with a null data().
  Body body() const { return has_text_ ? Body() : Body(static_cast<const Step*>(content_), size_); }
  std::string_view text() const {
    return has_text_ ? std::string_view(static_cast<const char*>(content_), size_)
                     : std::string_view();
  }
  void set_body(Body steps) { hold(steps.data(), steps.size(), false); }
  void set_text(std::string_view words) { hold(words.data(), words.size(), true); }

 private:
  void hold(const void* content, std::size_t size, bool is_text) {
    content_ = content;
    size_ = static_cast<std::uint32_t>(size);
    has_text_ = is_text;
  }

  bool has_text_ = false;
  std::uint32_t size_ = 0;
  const void* content_ = nullptr;
};

struct Scenario {
  std::string title;
  bool module = false;
  Body main;
  std::vector<std::string> names;
  /// Top-level fields that the format does not have.
  std::vector<std::string> ignored_fields;
  /// Holds all that the steps point to.
  std::shared_ptr<std::pmr::memory_resource> memory =
      std::make_shared<std::pmr::monotonic_buffer_resource>();
};

/// Removes and returns the start of a `log` text: one placeholder, or all before the next.
std::string_view take_log_piece(std::string_view& text);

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
