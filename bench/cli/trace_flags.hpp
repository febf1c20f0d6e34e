#pragma once

#include <CLI/CLI.hpp>
#include <memory>

#include "trace/command.hpp"

namespace tickbench::cli {

inline void add_trace(CLI::App& app, int& exit_status) {
  auto options = std::make_shared<tickbench::trace::TraceOptions>();
  CLI::App* trace =
      app.add_subcommand("trace", "Run a scenario on the virtual clock and print its log lines");
  trace->add_option("FILE", options->files, "A scenario (docs/scenarios.md); - is standard input")
      ->required();
  trace->add_option("--loop", options->loop, "The loop (default: node); all compares them")
      ->check(CLI::IsMember({"node", "node-legacy", "browser", "all"}));
  trace->add_option("--queue", options->queue, "The loop's queue (default: ring); all with --check")
      ->check(CLI::IsMember({"ring", "intrusive", "lockfree", "deque", "all"}));
  auto* explain = trace->add_flag("--explain", options->explain,
                                  "Put the turn, phase, queue and time beside each line");
  auto* html = trace->add_option("--html", options->html, "Write a page that steps through the run")
                   ->type_name("FILE");
  auto* javascript =
      trace->add_flag("--js", options->javascript, "Print the program as JavaScript instead")
          ->excludes(explain, html);
  trace
      ->add_flag("--check", options->check,
                 "Compare with each recorded \"expect\"; takes several files, and .jsonl")
      ->excludes(explain, html, javascript);
  trace->footer(
      "Examples:\n"
      "  tickbench trace examples/puzzles/two_timers.json --explain\n"
      "  tickbench trace examples/puzzles/two_timers.json --loop all --html run.html\n"
      "  tickbench trace examples/puzzles/two_timers.json --js | node\n"
      "  tickbench trace --check --queue all tests/ordering/cases/*.json\n"
      "  echo '{\"main\": [{\"then\": [{\"log\": \"b\"}]}, {\"log\": \"a\"}]}' | tickbench trace "
      "-");
  trace->callback(
      [options, &exit_status] { exit_status = tickbench::trace::trace_command(*options); });
}

}  // namespace tickbench::cli
