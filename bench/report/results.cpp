#include "report/results.hpp"

#include <fmt/core.h>

#include "report/files.hpp"
#include "report/statistics.hpp"

namespace tickbench {

std::optional<double> Benchmark::counter(std::string_view counter_name) const {
  const auto found = counters.find(counter_name);
  return found == counters.end() ? std::nullopt : median(found->second);
}

std::string Benchmark::problem() const {
  const std::string reason = message.empty() ? "" : ": " + message;
  if (failed() && failures < repetitions) {
    return fmt::format("{} of {} failed{}", failures, repetitions, reason);
  }
  if (failed()) return "failed" + reason;
  if (skipped) return "skipped" + reason;
  return real_ns.empty() ? "no usable time" : "";
}

std::string ResultFile::context_value(std::string_view key) const {
  const auto found = context.find(key);
  return found == context.end() ? "" : found->second;
}

ResultFile read_results(const std::string& path) {
  return parse_results(read_text_file(path, kMaxResultBytes), path);
}

}  // namespace tickbench
