#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <string>
#include <vector>

#include "report/command.hpp"

namespace tickbench::cli {

inline void add_output_flags(CLI::App& command, report::OutputOptions& output,
                             const std::vector<std::string>& formats) {
  command.add_option("--format", output.format, "Default: from the extension of --out, else text")
      ->check(CLI::IsMember(formats));
  command.add_option("--out", output.path, "Write here instead of standard output")
      ->type_name("FILE");
}

inline void add_report(CLI::App& app, int& exit_status) {
  const auto options = std::make_shared<report::ReportOptions>();
  CLI::App& command = *app.add_subcommand("report", "Render Google Benchmark result files");
  command.add_option("FILE", options->files, "Several appear side by side; - is standard input")
      ->required();
  command.add_option("--filter", options->filter, "Only benchmarks whose names match")
      ->type_name("REGEX");
  add_output_flags(command, options->output, {"text", "markdown", "html", "csv", "json", "svg"});
  command.footer(
      "Examples:\n"
      "  tickbench report results.json --filter '^timer_'\n"
      "  tickbench report results.json --out report.html\n"
      "  tickbench report laptop.json server.json --format markdown\n"
      "  tickbench report results.json --out headline.svg");
  command.callback([options, &exit_status] { exit_status = report::report_command(*options); });
}

}  // namespace tickbench::cli
