#include "cli/js_handover.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "run/native_jobs.hpp"
#include "support/posix.hpp"

namespace tickbench::cli {

bool names_javascript(const trace::TraceOptions& options) {
  return std::ranges::any_of(options.files, [](const std::string& file) {
    return file.ends_with(".js") || file.ends_with(".mjs") || file.ends_with(".cjs");
  });
}

void hand_over_to_engine(const trace::TraceOptions& options) {
  if (options.check || options.javascript) {
    throw std::runtime_error("--check and --js take scenarios, not JavaScript");
  }
  if (options.files.size() > 1) throw std::runtime_error("trace takes one JavaScript file");
  trace::check_usage(options);

  std::array<std::string, JsArgument::count> arguments;
  arguments[JsArgument::program] = run::bundled_executable("/proc/self/exe", "js");
  arguments[JsArgument::file] = options.files.front();
  arguments[JsArgument::loop] = options.loop;
  arguments[JsArgument::queue] = options.queue;
  arguments[JsArgument::jobs] = options.jobs;
  arguments[JsArgument::timers] = options.timers;
  arguments[JsArgument::explain] = options.explain ? "yes" : "";
  arguments[JsArgument::html] = options.html.value_or("");
  const auto pointers = pointers_to(arguments);
  execv(pointers.front(), pointers.data());

  if (const int error = errno; error != ENOENT) {
    throw std::system_error(error, std::generic_category(), "cannot start " + arguments.front());
  }
  throw std::runtime_error(
      "this tickbench was built without a JavaScript engine. Install libmozjs-102-dev (Debian 12) "
      "or libmozjs-128-dev (Debian 13), with pkg-config and esbuild, then configure and build "
      "again; scripts/test does all that");
}

}  // namespace tickbench::cli
