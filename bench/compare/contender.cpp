#include "compare/contender.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "support/escape.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace tickbench::compare {
namespace {

namespace fs = std::filesystem;
using End = ProcessResult::End;

constexpr Seconds listing_limit{30};

// Noise only ever adds time, so the fastest of several short repetitions is the steadiest figure.
void keep_fastest_repetition(Benchmark& benchmark) {
  const std::size_t count = benchmark.real_ns.size();
  if (count < 2) return;
  const Series times = time_per_operation(benchmark);
  const auto fastest = static_cast<std::size_t>(
      std::ranges::min_element(times, {}, &Reading::value) - times.begin());
  const auto keep = [&](Series& series) {
    if (series.size() == count) series = {series[fastest]};
  };
  keep(benchmark.real_ns);
  keep(benchmark.cpu_ns);
  if (benchmark.counters.contains("ops")) keep(benchmark.counters["ops"]);
}

class Executable {
 public:
  Executable(std::string path, SamplingOptions options)
      : name_(std::move(path)), program_(fs::absolute(name_)), options_(options) {}

  std::vector<std::string> list() {
    ProcessResult answer = run({"--benchmark_list_tests=true"}, listing_limit);
    if (answer.end == End::failed &&
        run({"--version"}, listing_limit).output.starts_with("tickbench ")) {
      is_tickbench_ = true;
      answer = run({"list"}, listing_limit);
    }
    std::vector<std::string> names;
    std::istringstream lines(answer.output);
    for (std::string line; std::getline(lines, line);) {
      if (!line.empty()) names.push_back(line);
    }
    if (answer.end == End::succeeded && !names.empty()) return names;
    throw std::runtime_error(fmt::format(
        "{} is not a Google Benchmark executable: asked to list its benchmarks, it {}", name_,
        answer.failure.empty() ? "named none" : escape_terminal(answer.failure)));
  }

  std::optional<ResultFile> sample(std::span<const std::string> names) const {
    const std::string out = folder_.path() / "result.json";
    fs::remove(out);
    const ProcessResult process = run(arguments(names, out), Seconds(options_.time_limit_seconds));
    if (process.end == End::interrupted) return std::nullopt;

    std::string failure = process.failure;
    try {
      // A benchmark with nothing to run exits 0 and leaves its file empty.
      if (failure.empty() && fs::exists(out) && fs::is_empty(out)) return ResultFile{};
      ResultFile result =
          results::parse_results(read_text_file(out, results::max_result_bytes), "its output");
      if (failure.empty() || std::ranges::any_of(result.benchmarks, &Benchmark::failed)) {
        std::ranges::for_each(result.benchmarks, keep_fastest_repetition);
        return result;
      }
    } catch (const std::runtime_error& error) {
      if (failure.empty()) {
        throw std::runtime_error(name_ + " wrote no Google Benchmark result: " + error.what());
      }
    }
    return names.size() == 1 ? failed_result(names.front(), failure) : sample_one_by_one(names);
  }

 private:
  ProcessResult run(std::vector<std::string> words, Seconds limit) const {
    words.insert(words.begin(), program_);
    return run_process({.arguments = std::move(words), .time_limit = limit});
  }

  std::vector<std::string> arguments(std::span<const std::string> names,
                                     const std::string& out) const {
    const std::string filter = exact_filter(names);
    if (is_tickbench_) return {"run", "--processes", "1", "--filter", filter, "--out", out};
    return {"--benchmark_filter=" + filter, "--benchmark_out=" + out, "--benchmark_out_format=json",
            fmt::format("--benchmark_repetitions={}", options_.repetitions),
            fmt::format("--benchmark_min_time={:f}", options_.min_time_seconds)};
  }

  static ResultFile failed_result(const std::string& name, const std::string& reason) {
    ResultFile result;
    Benchmark& benchmark = result.benchmarks.emplace_back();
    benchmark.name = benchmark.run_name = name;
    benchmark.repetitions = benchmark.failures = 1;
    benchmark.message = reason;
    return result;
  }

  // Finds which benchmark crashed or hung, so that it costs no other its result.
  std::optional<ResultFile> sample_one_by_one(std::span<const std::string> names) const {
    ResultFile all;
    for (const std::string& name : names) {
      std::optional<ResultFile> one = sample({&name, 1});
      if (!one) return std::nullopt;
      all.context.merge(one->context);
      std::ranges::move(one->benchmarks, std::back_inserter(all.benchmarks));
    }
    return all;
  }

  std::string name_, program_;
  SamplingOptions options_;
  TemporaryFolder folder_;
  bool is_tickbench_ = false;
};

}  // namespace

bool is_program(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start != "\177ELF" && !start.starts_with("#!")) return false;
  if (access(path.c_str(), X_OK) == 0) return true;
  throw std::runtime_error(path + " is a program, but is not executable; try chmod +x");
}

Contender open_executable(const std::string& path, SamplingOptions options) {
  const auto executable = std::make_shared<Executable>(path, options);
  return {path, executable->list(),
          [executable](std::span<const std::string> names) { return executable->sample(names); }};
}

std::string exact_filter(std::span<const std::string> names) {
  std::string filter;
  for (const std::string& name : names)
    filter += (filter.empty() ? "^(" : "|") + escape_regex(name);
  return filter + ")$";
}

}  // namespace tickbench::compare
