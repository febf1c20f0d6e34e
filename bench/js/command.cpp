#include "js/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "js/limits.hpp"
#include "js/run.hpp"
#include "support/files.hpp"
#include "support/json_output.hpp"

namespace tickbench::js {
namespace {

// The text as the engine and the page both count its lines, with U+FFFD for what is not UTF-8.
Script read_script(const std::string& file) {
  const std::string raw = read_text_file(file, trace::limits::file_bytes);
  std::string text;
  for (std::size_t at = 0; at < raw.size(); ++at) {
    if (raw.compare(at, 2, "\r\n") != 0) text += raw[at] == '\r' ? '\n' : raw[at];
  }
  return {std::filesystem::absolute(file).lexically_normal(), Json::parse(serialise(text))};
}

std::string describe(const Ending& ending) {
  return ending.line == 0 ? ending.cause : fmt::format("line {}: {}", ending.line, ending.cause);
}

// What the program printed often shows why it had to be stopped. An existing page is left alone.
[[noreturn]] void give_up(Outcome outcome, trace::TraceOptions options) {
  std::string message = fmt::format("{}: {}", options.files.front(), describe(outcome.ending));
  if (options.loop == "all")
    message += fmt::format(" (on the {} loop)", name_of(outcome.trace.loop));
  if (auto& lines = outcome.trace.lines; lines.size() > limits::lines_shown_after_stop) {
    lines.keep_first(limits::lines_shown_after_stop);
    message += fmt::format("; the first {} lines are shown", lines.size());
  }
  if (!outcome.trace.lines.empty() && !options.html) {
    options.loop.clear();
    trace::present("", "", {&outcome.trace, 1}, options);
  }
  throw std::runtime_error(message);
}

}  // namespace

int trace_command(const trace::TraceOptions& options) {
  const std::string& file = options.files.front();
  const Script script = read_script(file);
  std::vector<trace::Trace> traces;
  std::vector<trace::LeftOut> left_out;
  int status = 0;
  for (const trace::RunOptions& run : trace::planned_runs(options)) {
    Outcome outcome = run_script(script, run);
    if (outcome.ending.kind == Ending::Kind::exited) {
      status = std::max(status, outcome.ending.status & 0xff);
      traces.push_back(std::move(outcome.trace));
    } else if (outcome.ending.kind == Ending::Kind::failed) {
      give_up(std::move(outcome), options);
    } else if (options.loop == "all") {
      left_out.push_back({run.loop, describe(outcome.ending)});
    } else {
      outcome.ending.cause += "; try --loop all";
      give_up(std::move(outcome), options);
    }
  }
  trace::warn_of(file, left_out);
  if (traces.empty()) throw std::runtime_error(file + ": no loop has all that this program uses");
  trace::present(std::filesystem::path(file).filename().string(), script.text, traces, options,
                 left_out);
  return status;
}

}  // namespace tickbench::js
