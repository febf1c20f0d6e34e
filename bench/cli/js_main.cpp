// tickbench-js, which `tickbench trace FILE.js` becomes.
#include <exception>
#include <stdexcept>

#include "cli/js_handover.hpp"
#include "cli/surroundings.hpp"
#include "js/command.hpp"

int main(int argc, char** argv) {
  using namespace tickbench::cli;
  prepare_surroundings();
  try {
    if (argc != JsArgument::count) throw std::runtime_error("run `tickbench trace FILE.js`");
    tickbench::trace::TraceOptions options;
    options.files = {argv[JsArgument::file]};
    options.loop = argv[JsArgument::loop];
    options.queue = argv[JsArgument::queue];
    options.jobs = argv[JsArgument::jobs];
    options.timers = argv[JsArgument::timers];
    options.explain = *argv[JsArgument::explain] != '\0';
    if (*argv[JsArgument::html] != '\0') options.html = argv[JsArgument::html];
    const int status = tickbench::js::trace_command(options);
    flush_standard_output();
    return status;
  } catch (const std::exception&) {
    return report_current_exception();
  }
}
