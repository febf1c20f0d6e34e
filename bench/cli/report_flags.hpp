#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <string>
#include <vector>

#include "compare/command.hpp"
#include "report/command.hpp"

namespace tickbench::cli {

inline void add_output_flags(CLI::App& command, report::OutputOptions& output,
                             const std::vector<std::string>& formats) {
  command.add_option("--format", output.format, "Default: from the extension of --out, else text")
      ->check(CLI::IsMember(formats));
  command.add_option("--out", output.path, "Write here instead of standard output")
      ->type_name("FILE");
}

inline void add_metric_and_labels(CLI::App& command, std::string& metric,
                                  std::vector<std::string>& labels) {
  command
      .add_option("--metric", metric,
                  "time, real_time, cpu_time or a counter; NAME:higher if more is better")
      ->type_name("NAME");
  command.add_option("--label", labels, "What to call a result; give it once for each, in order")
      ->type_name("TEXT")
      ->allow_extra_args(false);
}

inline void add_report(CLI::App& app, int& exit_status) {
  const auto options = std::make_shared<report::ReportOptions>();
  CLI::App& command = *app.add_subcommand("report", "Render Google Benchmark result files");
  command
      .add_option("FILE", options->files,
                  "Two appear side by side, and more as a history; - is standard input")
      ->required();
  command.add_option("--filter", options->filter, "Only benchmarks whose names match")
      ->type_name("REGEX");
  command.add_flag("--answer", options->answer_only, "Only what the report opens on");
  add_metric_and_labels(command, options->metric, options->labels);
  add_output_flags(command, options->output, {"text", "markdown", "html", "csv", "json", "svg"});
  command.footer(
      "Examples:\n"
      "  tickbench report results.json --filter '^timer_'\n"
      "  tickbench report results.json --out report.html\n"
      "  tickbench report laptop.json server.json --format markdown\n"
      "  tickbench report nightly/*.json --metric cpu_time --out history.html\n"
      "  tickbench report results.json --out headline.svg");
  command.callback([options, &exit_status] {
    exit_status = report::report_command(*options, compare::confirmed_steps);
  });
}

}  // namespace tickbench::cli
