#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <span>

#include "cli/compare_flags.hpp"
#include "cli/record_flags.hpp"
#include "cli/report_flags.hpp"
#include "cli/run_flags.hpp"
#include "cli/surroundings.hpp"
#include "cli/trace_flags.hpp"

namespace tickbench::cli {
namespace {

int parse_and_run(int argc, char** argv) {
  CLI::App app{"Benchmarks task schedulers, and shows the order in which they run things.",
               "tickbench"};
  app.set_version_flag("--version", "tickbench " TICKBENCH_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Examples:\n"
      "  tickbench run --quick\n"
      "  tickbench report tickbench-results.json --format html --out report.html\n"
      "  tickbench compare before.json after.json\n"
      "  tickbench trace scenario.json --explain\n\n"
      "Exit status: 0 fine, 1 a regression, mismatch or failed benchmark, 2 bad usage or input.");

  std::span words(argv, argv + argc);
  int exit_status = 0;
  add_run(app, exit_status);
  add_list(app, exit_status);
  add_record(app, words, exit_status);
  add_report(app, exit_status);
  add_compare(app, words, exit_status);
  add_trace(app, exit_status);

  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& request) {
    return app.exit(request);
  }
  if (!app.get_subcommands().empty()) return exit_status;
  std::fputs(app.help().c_str(), stderr);
  return bad_usage_status;
}

}  // namespace
}  // namespace tickbench::cli

int main(int argc, char** argv) {
  using namespace tickbench::cli;
  prepare_surroundings();
  try {
    const int status = parse_and_run(argc, argv);
    flush_standard_output();
    return status;
  } catch (const std::exception&) {
    return report_current_exception();
  }
}
