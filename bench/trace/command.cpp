#include "trace/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "support/escape.hpp"
#include "support/files.hpp"
#include "trace/html_output.hpp"
#include "trace/javascript.hpp"
#include "trace/listing.hpp"
#include "trace/scenario_reader.hpp"
#include "trace/text_output.hpp"

namespace tickbench::trace {
namespace {

void print(std::string_view text) { write_file("-", text); }

// Each run of lines goes to the stream that the runtime would print it on.
void print_plain(const Lines& lines) {
  constexpr std::size_t piece_bytes = 1 << 16;
  std::string text;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Line line = lines[index];
    text += plain_text(line);
    const bool goes_on = index + 1 < lines.size() && lines[index + 1].is_error == line.is_error;
    if (goes_on && text.size() < piece_bytes) continue;
    if (line.is_error) {
      fmt::print(stderr, "{}", text);
    } else {
      print(text);
    }
    text.clear();
  }
}

bool asks_for(std::string_view option, std::string_view name) {
  return option.empty() || option == "all" || option == name;
}

std::vector<LoopKind> chosen_loops(std::string_view option) {
  std::vector<LoopKind> loops(all_loops.begin(), all_loops.end());
  std::erase_if(loops, [option](LoopKind loop) { return !asks_for(option, name_of(loop)); });
  return loops;
}

std::vector<Choices> chosen_combinations(const TraceOptions& options) {
  std::vector<Choices> combinations = all_choices();
  std::erase_if(combinations, [&options](const Choices& choices) {
    return !asks_for(options.queue, choices.queue) || !asks_for(options.jobs, choices.jobs) ||
           !asks_for(options.timers, choices.timers);
  });
  return combinations;
}

Scenario read_and_warn(const Source& source) {
  Scenario scenario = read_scenario(source);
  for (const std::string& field : scenario.ignored_fields) {
    warn(source.name, "ignoring the unknown field " + field);
  }
  return scenario;
}

// Those of the named loops that have every op of the scenario. There is at least one.
std::vector<LoopKind> able_loops(const Scenario& scenario, std::string_view name) {
  const auto lacks_something = [&](LoopKind loop) { return find_lack(scenario, loop).has_value(); };
  std::vector<LoopKind> loops = chosen_loops(name);
  const auto first_lack = find_lack(scenario, loops.front());
  std::erase_if(loops, lacks_something);
  if (!loops.empty()) return loops;
  const auto* able = std::find_if_not(all_loops.begin(), all_loops.end(), lacks_something);
  const std::string advice = able == all_loops.end()
                                 ? "; no loop has all of this scenario's ops"
                                 : fmt::format("; try --loop {}", name_of(*able));
  throw ScenarioError(std::string(first_lack->place()), std::string(first_lack->cause()) + advice);
}

void show(const Source& source, const TraceOptions& options) try {
  const Scenario scenario = read_and_warn(source);
  if (options.javascript) {
    return print(to_javascript(scenario, able_loops(scenario, options.loop).front()));
  }
  const bool compare = options.loop == "all";
  const auto able = able_loops(scenario, options.loop.empty() ? "node" : options.loop);
  std::vector<Trace> traces;
  for (const RunOptions& run : planned_runs(options)) {
    if (std::ranges::count(able, run.loop) > 0) traces.push_back(run_scenario(scenario, run));
  }
  std::vector<LeftOut> left_out;
  for (const LoopKind loop : all_loops) {
    if (const auto lack = compare ? find_lack(scenario, loop) : std::nullopt) {
      left_out.push_back({loop, lack->what()});
    }
  }
  warn_of(source.name, left_out);
  present(scenario.title.empty() ? "Scenario" : scenario.title,
          options.html ? list_steps(scenario).code : "", traces, options, left_out);
} catch (const ScenarioError& error) {
  throw locate(source, error);
}

struct Tally {
  std::size_t expectations = 0;
  std::size_t failed = 0;
};

void check(const Source& source, const TraceOptions& options, Tally& tally) try {
  const Scenario scenario = read_and_warn(source);
  const auto expectations = read_expectations(source);
  if (expectations.empty()) warn(source.name, "has no \"expect\" to check");
  for (const LoopKind loop : chosen_loops(options.loop)) {
    if (!expectations.contains(loop)) continue;
    bool failed = false;
    for (const Choices& choices : chosen_combinations(options)) {
      const std::string mismatch =
          mismatch_text(run_scenario(scenario, {loop, Detail::lines, choices}),
                        expectations.at(loop), text_style_for(""));
      if (mismatch.empty()) continue;
      print(fmt::format("{}: {} loop, {} queue, {} jobs, {} timers: {}\n",
                        escape_terminal(source.name), name_of(loop), choices.queue, choices.jobs,
                        choices.timers, mismatch));
      failed = true;
    }
    ++tally.expectations;
    tally.failed += failed ? 1 : 0;
  }
} catch (const ScenarioError& error) {
  throw locate(source, error);
}

int check_all(const TraceOptions& options) {
  Tally tally;
  for (const std::string& file : options.files) {
    for (const Source& source : read_sources(file)) check(source, options, tally);
  }
  if (tally.expectations == 0) {
    throw std::runtime_error(fmt::format(
        "nothing to check: no \"expect\" for {}",
        chosen_loops(options.loop).size() > 1 ? "any loop" : "the " + options.loop + " loop"));
  }
  print(fmt::format("{} of {} expectations met\n", tally.expectations - tally.failed,
                    tally.expectations));
  return tally.failed == 0 ? 0 : 1;
}

}  // namespace

void check_usage(const TraceOptions& options) {
  if (chosen_combinations(options).size() > 1) {
    throw std::runtime_error("--queue, --jobs and --timers take \"all\" only with --check");
  }
  if (options.javascript && options.loop == "all") {
    throw std::runtime_error("--js writes a program for one loop, not for all");
  }
  if (options.html) {
    if (options.html->empty()) throw std::runtime_error("--html needs a file name");
    check_distinct(*options.html, options.files.front());
    check_writable(*options.html);
  }
}

std::vector<RunOptions> planned_runs(const TraceOptions& options) {
  const Detail detail = options.html      ? Detail::timeline
                        : options.explain ? Detail::moments
                                          : Detail::lines;
  std::vector<RunOptions> runs;
  for (const LoopKind loop : chosen_loops(options.loop.empty() ? "node" : options.loop)) {
    runs.push_back({loop, detail, chosen_combinations(options).front()});
  }
  return runs;
}

void present(std::string_view title, std::string_view code, std::span<const Trace> traces,
             const TraceOptions& options, std::span<const LeftOut> left_out) {
  if (options.html) {
    write_file(*options.html, html_page(title, code, traces, left_out));
    if (is_standard_output(*options.html)) return;
  }
  const TextStyle style = text_style_for("");
  if (options.loop == "all") return print(side_by_side(traces, options.explain, style));
  if (options.explain) return print(explained_text(traces.front(), style));
  print_plain(traces.front().lines);
}

void warn(std::string_view file, std::string_view message) {
  fmt::print(stderr, "tickbench: {}: {}\n", escape_terminal(file), escape_terminal(message));
}

void warn_of(std::string_view file, std::span<const LeftOut> left_out) {
  for (const LeftOut& one : left_out) warn(file, one.reason + ", so it is left out");
}

int trace_command(const TraceOptions& options) {
  if (options.check) return check_all(options);
  check_usage(options);
  const std::vector<Source> sources = read_sources(options.files.front());
  if (options.files.size() > 1 || sources.size() > 1) {
    throw std::runtime_error("only --check takes more than one scenario");
  }
  show(sources.front(), options);
  return 0;
}

}  // namespace tickbench::trace
