#include "replay/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <map>
#include <sstream>
#include <stdexcept>

#include "embedded/recorder.hpp"
#include "replay/foreground.hpp"
#include "replay/reader.hpp"
#include "replay/recordings.hpp"
#include "support/escape.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"

namespace tickbench::replay {
namespace {

namespace fs = std::filesystem;

// The recorder takes both variables back, and writes to `records` beside itself.
void preload_recorder(const fs::path& folder) {
  const std::string script = folder / "recorder.cjs";
  write_file(script, embedded::recorder);
  std::ostringstream flag;
  flag << "--require " << std::quoted(script);
  setenv("TICKBENCH_PRELOAD", flag.str().c_str(), 1);
  if (const char* others = std::getenv("NODE_OPTIONS")) flag << ' ' << others;
  setenv("NODE_OPTIONS", flag.str().c_str(), 1);
}

// A program that was killed may have left part of a callback.
Reader::Position last_whole_callback(std::istream& records) {
  Reader reader(records, "what the program recorded");
  Reader::Position whole = reader.position();
  try {
    for (;;) {
      if (reader.next().is_callback()) whole = reader.position();
    }
  } catch (const Truncated&) {
    return whole;
  }
}

void save(const fs::path& path, const RecordRequest& request, bool program_failed) {
  std::ifstream records(path, std::ios::binary);
  if (!records) {
    throw std::runtime_error(
        fmt::format("nothing was recorded: {} ran no Node program, or dropped NODE_OPTIONS",
                    request.command.front()));
  }
  if (fs::is_empty(path)) {
    throw std::runtime_error(fmt::format("the program could not write its records under {}",
                                         fs::temp_directory_path().string()));
  }
  const Reader::Position whole = last_whole_callback(records);
  const std::string shown = escape_terminal(request.out);
  if (program_failed && whole.callbacks <= 1 && fs::is_regular_file(request.out)) {
    fmt::print(stderr, "tickbench: the program failed as it started, so {} is unchanged\n", shown);
    return;
  }
  records.seekg(0);
  write_file(request.out, [&](const WritePiece& write) {
    std::string piece;
    for (std::uint64_t left = whole.bytes; left > 0; left -= piece.size()) {
      piece.resize(std::min<std::uint64_t>(left, 1 << 16));
      if (!records.read(piece.data(), std::ssize(piece))) {
        throw std::runtime_error("cannot read " + path.string());
      }
      write(piece);
    }
    write(ending(whole));
  });
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "Saved {} callbacks in {}\n", whole.callbacks, shown);
  }
}

int run_and_save(const RecordRequest& request) {
  const Foreground foreground;
  const TemporaryFolder folder;
  preload_recorder(folder.path());
  const int status = foreground.run(request.command);
  save(folder.path() / "records", request, status != 0);
  return status;
}

}  // namespace

int record_command(const RecordRequest& request) {
  if (is_standard_output(request.out) && request.out != "/dev/null") {
    throw std::runtime_error("standard output is the program's; give --out a file");
  }
  check_writable(request.out);
  for (const std::string& argument : request.command) check_distinct(request.out, argument);
  return end_as(run_and_save(request));
}

std::vector<std::string> environment_for(const std::vector<std::string>& recordings) {
  std::map<std::string, std::string> paths;
  std::vector<std::string> environment;
  for (const std::string& path : recordings) {
    check_recording(path);
    const std::string workload =
        std::string(workload_prefix) + escape_terminal(fs::path(path).stem().string());
    if (const auto [other, is_new] = paths.emplace(workload, path); !is_new) {
      throw std::runtime_error(
          fmt::format("{} and {} would both be {}; rename one", other->second, path, workload));
    }
    environment.push_back(
        fmt::format("{}{}={}/{}", recording_variable, environment.size(), workload, path));
  }
  return environment;
}

}  // namespace tickbench::replay
