#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <string>

#include "report/layout.hpp"
#include "run/commands.hpp"

namespace tickbench::cli {

inline void add_selection_flags(CLI::App& command, run::Selection& selection) {
  CLI::Option* quick = command.add_flag_callback(
      "--quick", [&selection] { selection.scale = Scale::quick; },
      "Every workload and subject, at fewer sizes, in about 75 seconds");
  command
      .add_flag_callback(
          "--wide", [&selection] { selection.scale = Scale::wide; },
          "Sizes from 1 to 10,000,000; takes gigabytes, and hours without --filter")
      ->excludes(quick);
  command
      .add_option("--sizes", selection.sizes, "These sizes, for each workload that can run at them")
      ->type_name("N,N")
      ->delimiter(',')
      ->check(CLI::Range(0, 100'000'000));
  command
      .add_option("--filter", selection.filter,
                  "Only the names (workload/subject/size) that contain a match")
      ->type_name("REGEX");
  command
      .add_option("--with", selection.own_executables,
                  "Add the rows of your own executable, built with tick::bench")
      ->type_name("FILE");
  command
      .add_option("--replay", selection.recordings,
                  "Add the workload replay_STEM, from a file that `tickbench record` made")
      ->type_name("FILE");
  command.add_flag("--native-only", selection.native_only, "Leave out the JavaScript runtimes");
  for (std::size_t index = 0; index < runtime_names.size(); ++index) {
    const std::string name(runtime_names[index]);
    command
        .add_option("--" + name, selection.runtimes[index],
                    "Use this instead of " + name + " on PATH")
        ->type_name("PROGRAM");
  }
}

inline void add_run(CLI::App& app, int& exit_status) {
  auto options = std::make_shared<run::RunRequest>();
  CLI::App* run = app.add_subcommand("run", "Run benchmarks, print a table and save the results");
  add_selection_flags(*run, options->selection);
  run->add_option("--out", options->out, "Where to save the JSON; - prints it instead of the table")
      ->type_name("FILE")
      ->capture_default_str();
  run->add_option("--label", options->label, "What reports and comparisons call this run")
      ->type_name("TEXT");
  run->add_option("--processes", options->processes,
                  "Fresh processes for every row [default: up to 5, fewer for the slowest rows]")
      ->check(CLI::Range(1, 1000));
  run->add_option("--timeout", options->timeout_seconds,
                  "Seconds before a process counts as hung [default: 60; quick 15; wide 300]")
      ->check(CLI::Range(1, 86400));
  run->footer(
      "A full run takes about nine minutes. Ctrl-C keeps the finished rows.\n\n"
      "Examples:\n"
      "  tickbench run --quick\n"
      "  tickbench run --filter '^timer_cancel/.*/1000$' --out timers.json\n"
      "  tickbench run --quick --node ~/node-26/bin/node --with build/own_queue_bench");
  run->callback([options, &exit_status] {
    exit_status = run::run_command(*options, report::print_run_summary);
  });
}

inline void add_list(CLI::App& app, int& exit_status) {
  auto selection = std::make_shared<run::Selection>();
  CLI::App* list = app.add_subcommand("list", "Print the names that run would measure, one a line");
  add_selection_flags(*list, *selection);
  list->footer(
      "Examples:\n"
      "  tickbench list --quick\n"
      "  tickbench list --filter '/libuv/'");
  list->callback([selection, &exit_status] { exit_status = run::list_command(*selection); });
}

}  // namespace tickbench::cli
