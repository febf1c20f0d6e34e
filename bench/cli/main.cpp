#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "cli/compare_flags.hpp"
#include "cli/report_flags.hpp"
#include "cli/run_flags.hpp"
#include "cli/trace_flags.hpp"
#include "support/escape.hpp"

int main(int argc, char** argv) {
  constexpr int bad_usage = 2;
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

  int exit_status = 0;
  tickbench::cli::add_run(app, exit_status);
  tickbench::cli::add_list(app, exit_status);
  tickbench::cli::add_report(app, exit_status);
  tickbench::cli::add_compare(app, exit_status);
  tickbench::cli::add_trace(app, exit_status);

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) {
      std::fputs(app.help().c_str(), stderr);
      return bad_usage;
    }
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tickbench: %s\n", tickbench::escape_terminal(error.what()).c_str());
    return bad_usage;
  }
  return exit_status;
}
