#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <span>
#include <string_view>

#include "cli/report_flags.hpp"
#include "compare/command.hpp"

namespace tickbench::cli {

/// Takes what follows `--` out of `words`, since CLI11 would read it as OLD and NEW.
inline void add_compare(CLI::App& app, std::span<char*>& words, int& exit_status) {
  const auto options = std::make_shared<compare::CompareOptions>();
  if (words.size() > 1 && words[1] == std::string_view("compare")) {
    options->invoked_as = words.front();
    const auto mark = std::ranges::find(words, std::string_view("--"));
    if (mark != words.end()) options->arguments.assign(mark + 1, words.end());
    words = {words.begin(), mark};
  }
  CLI::App& command = *app.add_subcommand(
      "compare", "Tell regressions from noise, between two executables or two result files");
  command.add_option("OLD", options->before,
                     "A Google Benchmark executable, a tickbench build, or a result file");
  command.add_option("NEW", options->after, "The same kind as OLD");
  command.add_option("--threshold", options->threshold_percent, "A smaller change is no change")
      ->type_name("PERCENT")
      ->capture_default_str();
  command.add_option("--filter", options->filter, "Only benchmarks whose names match")
      ->type_name("REGEX");
  command.add_flag("--fail-on-unconfirmed", options->fail_on_unconfirmed,
                   "Exit 1 on an unconfirmed slowdown too");
  CLI::Option* subjects = command
                              .add_option("--subjects", options->subjects,
                                          "Judge subject B against subject A, both in OLD")
                              ->type_name("A B")
                              ->expected(2)
                              ->allow_extra_args(false);
  add_metric_and_labels(command, options->metric, options->labels);
  add_output_flags(command, options->output, {"text", "markdown", "html", "csv", "json"});

  const char* group = "For executables";
  command.add_option("--processes", options->processes, "Fresh processes a side, to begin with")
      ->check(CLI::Range(4, compare::most_processes))
      ->capture_default_str()
      ->group(group);
  command
      .add_option("--repetitions", options->sampling.repetitions,
                  "In each process; the fastest counts")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str()
      ->group(group);
  command
      .add_option("--min-time", options->sampling.min_time_seconds, "The length of one repetition")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->group(group);
  command
      .add_option("--long-run", options->sampling.long_run_seconds,
                  "The length of the run that looks for stalls; 0 for none")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->group(group);
  command
      .add_option("--timeout", options->sampling.time_limit_seconds, "The limit for one process")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->group(group);
  command
      .add_option("--with", options->own_executables,
                  "Add your own executables to two tickbench builds")
      ->type_name("OLD NEW")
      ->expected(2)
      ->allow_extra_args(false)
      ->group(group);
  CLI::Option* self_check =
      command
          .add_flag("--self-check", options->self_check,
                    "Count false alarms by comparing OLD (default: this tickbench) with itself")
          ->excludes(subjects)
          ->group(group);
  command.add_option("--trials", options->trials, "How many comparisons --self-check makes")
      ->check(CLI::Range(1, 10000))
      ->capture_default_str()
      ->needs(self_check)
      ->group(group);
  command.footer(
      "What follows -- goes to both executables, or to `run` of both tickbench builds.\n\n"
      "Examples:\n"
      "  tickbench compare main/build/tickbench build/tickbench --filter 'tick.node.ring/1000$'\n"
      "  tickbench compare ./old_bench ./new_bench --format markdown\n"
      "  tickbench compare before.json after.json --out changes.html\n"
      "  tickbench compare ./old_bench ./new_bench --metric cpu_time -- --input data.txt\n"
      "  tickbench compare results.json --subjects libuv tick.node.ring\n"
      "  tickbench compare --self-check ./my_bench\n\n"
      "Exit status 1 means a confirmed regression or a new failure, and 2 that nothing was "
      "compared.");
  command.callback([options, &exit_status] { exit_status = compare::compare_command(*options); });
}

}  // namespace tickbench::cli
