// Running a scenario on one of the real loops, and what comes of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trace/choices.hpp"
#include "trace/limits.hpp"
#include "trace/lines.hpp"
#include "trace/scenario.hpp"

namespace tickbench::trace {

/// One stay of a callback or promise job in a queue.
struct LogEntry {
  std::string_view queue;
  /// The call that queued it. Empty for a job that no line names, such as those inside `finally`.
  std::string_view op;
  /// Of the program, counted from 1. Here and in a frame, 0 is none.
  std::size_t line = 0;
  double delay_ms = 0;
  std::int64_t queued_ms = 0;
  /// It waits in the frames from `from` up to, but not including, `until`.
  std::size_t from = 0;
  std::optional<std::size_t> until{};
  /// The entry that was running when it was queued; for an interval, its own last stay.
  std::optional<std::size_t> parent{};
};

/// The state just after a step, or as a callback starts.
struct Frame {
  Moment moment;
  std::string_view event;
  std::size_t line = 0;
  /// An index into Trace::entries.
  std::optional<std::size_t> running;
  std::size_t lines_logged = 0;
};

struct Trace {
  LoopKind loop = LoopKind::node;
  Lines lines{};
  /// Both are empty without Detail::timeline.
  std::vector<LogEntry> entries{};
  std::vector<Frame> frames{};
};

/// A loop that was asked for, but lacks something that the program uses.
struct LeftOut {
  LoopKind loop;
  std::string reason;
};

/// How much a run notes. Each includes those before it.
enum class Detail { lines, moments, timeline };

struct RunOptions {
  LoopKind loop = LoopKind::node;
  Detail detail = Detail::lines;
  Choices choices = all_choices().front();
  std::size_t max_steps = limits::steps;
};

/// Runs until the loop has nothing left to do. Throws ScenarioError if the loop lacks an op, a
/// name is misused or a limit is passed.
Trace run_scenario(const Scenario& scenario, const RunOptions& options);

/// The queues of a loop, as entries and moments name them.
std::vector<std::string_view> queues_of(LoopKind loop);

}  // namespace tickbench::trace
