#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <set>
#include <string>

#include "cli/js_handover.hpp"
#include "trace/command.hpp"
#include "trace/scenario.hpp"

namespace tickbench::cli {

inline void add_trace(CLI::App& app, int& exit_status) {
  using namespace trace;
  auto options = std::make_shared<TraceOptions>();
  CLI::App* command = app.add_subcommand(
      "trace", "Run JavaScript or a scenario on the virtual clock and print its log lines");
  command
      ->add_option("FILE", options->files,
                   "A .js, .cjs or .mjs file (docs/javascript.md), or a scenario "
                   "(docs/scenarios.md); - is a scenario on standard input")
      ->required();
  std::set<std::string> loops{"all"};
  for (const LoopKind loop : all_loops) loops.emplace(name_of(loop));
  command->add_option("--loop", options->loop, "The loop (default: node); all compares them")
      ->check(CLI::IsMember(loops));
  const auto add_choice = [command](const std::string& flag, std::string& value,
                                    std::string_view Choices::*part, const std::string& what) {
    std::set<std::string> names{"all"};
    for (const Choices& choices : all_choices()) names.emplace(choices.*part);
    command->add_option(flag, value, what + " (default: " + value + "); all with --check")
        ->check(CLI::IsMember(names));
  };
  add_choice("--queue", options->queue, &Choices::queue, "The loop's queue");
  add_choice("--jobs", options->jobs, &Choices::jobs, "Where promise jobs wait");
  add_choice("--timers", options->timers, &Choices::timers, "How the timer lists are ordered");
  auto* explain = command->add_flag("--explain", options->explain,
                                    "Put the turn, phase, queue and time beside each line");
  auto* html =
      command->add_option("--html", options->html, "Write a page that steps through the run")
          ->type_name("FILE");
  auto* javascript =
      command->add_flag("--js", options->javascript, "Print the program as JavaScript instead")
          ->excludes(explain, html);
  command
      ->add_flag("--check", options->check,
                 "Compare with each recorded \"expect\"; takes several files, and .jsonl")
      ->excludes(explain, html, javascript);
  command->footer(
      "Examples:\n"
      "  tickbench trace examples/puzzles/async_await.js --loop all\n"
      "  tickbench trace examples/puzzles/two_timers.json --explain\n"
      "  tickbench trace examples/puzzles/two_timers.json --loop all --html run.html\n"
      "  tickbench trace examples/puzzles/two_timers.json --js | node\n"
      "  tickbench trace --check --queue all --timers all tests/ordering/cases/*.json\n"
      "  echo '{\"main\": [{\"then\": [{\"log\": \"b\"}]}, {\"log\": \"a\"}]}' | tickbench trace "
      "-");
  command->callback([options, &exit_status] {
    if (names_javascript(*options)) hand_over_to_engine(*options);
    exit_status = trace_command(*options);
  });
}

}  // namespace tickbench::cli
