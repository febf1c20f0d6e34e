#include "run/runtime_jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <system_error>

#include "run/scripts.hpp"
#include "support/files.hpp"

namespace tickbench::run {
namespace {

namespace fs = std::filesystem;

// What surrounds the result in the log of a browser, which has no standard output.
constexpr std::string_view result_start = "<tickbench>";
constexpr std::string_view result_end = "</tickbench>";

// Others print it as their last line, after whatever a wrapper or the runtime had to say.
std::string result_text(const Command& command, const ProcessResult& process) {
  const bool is_logged = !command.done_marker.empty();
  std::string_view text = is_logged ? process.errors : process.output;
  text = text.substr(0, is_logged ? text.find(result_end) : text.find_last_not_of("\r\n") + 1);
  const std::string_view lead = is_logged ? result_start : "\n";
  const std::size_t start = text.rfind(lead);
  return std::string(start == text.npos ? text : text.substr(start + lead.size()));
}

Measurement measure(Command command, const std::string& row, Seconds time_limit) {
  command.time_limit = time_limit;
  ProcessResult process = run_process(command);
  std::string text = result_text(command, process);
  return read_measurement(std::move(process), std::move(text), {&row, 1});
}

bool can_execute(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

// As a shell would, but never in the working folder. Empty if there is none.
std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return can_execute(name) ? name : "";
  const char* path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty() && can_execute(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return "";
}

// Where runtimes are the only peers, they get the time that their compilers and heaps need to
// settle. A young heap that holds a whole batch spares V8 its collections, but takes longer to
// warm.
Tuning tuning_for(const Descriptor& workload, std::uint32_t size, Scale scale) {
  if (scale != Scale::quick && workload.on_live_loop) return {.warm_up_ms = 200};
  const bool is_batch = workload.sizes == Sizes::batch || workload.sizes == Sizes::few_batches;
  if (scale == Scale::quick || !is_batch || workload.rivals.native) return {};
  return size < 100'000 ? Tuning{.warm_up_ms = 200}
                        : Tuning{.warm_up_ms = 500, .large_young_heap = true};
}

}  // namespace

const fs::path& Runtimes::folder() {
  if (!folder_) {
    folder_.emplace();
    for (const auto& [file, text] : peer_scripts) write_file(folder_->path() / file, *text);
  }
  return folder_->path();
}

Command Runtimes::command(std::string_view runtime, const std::string& program,
                          const std::string& row, Tuning tuning) {
  const std::string script = folder() / "main.mjs";
  const std::string warm_up = std::to_string(tuning.warm_up_ms);
  std::vector<std::string> v8_flags{"--expose-gc"};
  if (tuning.large_young_heap) {
    v8_flags.insert(v8_flags.end(), {"--min-semi-space-size=128", "--max-semi-space-size=128"});
  }
  if (runtime == "node") {
    Command node{.arguments = {program, script, row, warm_up}};
    node.arguments.insert(node.arguments.begin() + 1, v8_flags.begin(), v8_flags.end());
    return node;
  }
  if (runtime == "bun") {
    return {.arguments = {program, "--no-install", script, row, warm_up},
            .environment = {"DO_NOT_TRACK=1"}};
  }
  if (runtime == "deno") {
    return {
        .arguments = {program, "run", "--no-config", "--allow-net=127.0.0.1",
                      fmt::format("--v8-flags={}", fmt::join(v8_flags, ",")), script, row, warm_up},
        .environment = {"DENO_NO_UPDATE_CHECK=1", "DENO_DIR=" + (folder() / "deno").string()}};
  }

  Command browser{
      .arguments = {program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                    "--disable-background-networking", "--disable-component-update",
                    "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
                    "--disable-background-timer-throttling", "--enable-logging=stderr",
                    "--allow-file-access-from-files",
                    "--user-data-dir=" + (folder() / "profile").string(),
                    "file://" + (folder() / "page.html#").string() + row},
      .environment = {"TMPDIR=" + folder().string()},
      .done_marker = std::string(result_end)};
  // Chromium refuses to start as root with its sandbox on.
  if (geteuid() == 0) browser.arguments.emplace_back("--no-sandbox");
  return browser;
}

std::vector<Job> Runtimes::jobs(const Selection& selection) {
  std::vector<Job> jobs;
  for (std::size_t index = 0; index < runtime_names.size(); ++index) {
    const std::string runtime(runtime_names[index]);
    const std::string& named = selection.runtimes[index];
    const std::string program = find_program(named.empty() ? runtime : named);
    const std::string missing = named.empty()
                                    ? fmt::format("not on PATH; name it with --{}", runtime)
                                    : fmt::format("no program was found at --{}", runtime);
    for (const Descriptor& workload : catalog()) {
      if (!(runtime == "chromium" ? workload.rivals.browser : workload.rivals.runtimes)) continue;
      for (const std::uint32_t size :
           sizes_of(workload, runtime, selection.scale, selection.sizes)) {
        Job& job = jobs.emplace_back(Job{row_name(workload.name, runtime, size), program});
        if (program.empty()) {
          job.skip_reason = missing;
        } else {
          const Tuning tuning = tuning_for(workload, size, selection.scale);
          job.measure = [this, runtime, program, row = job.name, tuning](Seconds time_limit) {
            return measure(command(runtime, program, row, tuning), row, time_limit);
          };
        }
      }
    }
  }
  return jobs;
}

}  // namespace tickbench::run
