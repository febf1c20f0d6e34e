// Each benchmark over several files, in the order that they were given.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "results/metric_choice.hpp"
#include "results/result_file.hpp"

namespace tickbench::report {

/// The benchmarks that a comparison of two files confirms as worse, and as better.
struct Steps {
  std::set<std::string> worse, better;
};
using FindSteps = std::function<Steps(const results::ResultFile&, const results::ResultFile&,
                                      const results::MetricChoice&)>;

struct History {
  struct Point {
    enum class Step { none, worse, better };

    const results::Benchmark* benchmark = nullptr;  ///< Null if the file lacks it.
    std::optional<double> value{}, spread{};
    Step step = Step::none;  ///< From the last file before this that has a value.
    std::size_t since = 0;   ///< That file.
  };
  struct Line {
    std::string name;
    std::vector<Point> points;  ///< One for each file.
  };

  results::MetricChoice metric;
  bool per_operation;
  std::vector<std::string> titles;
  std::vector<Line> lines;

  bool is_charted() const { return titles.size() > 2; }
  /// What the values are, such as "time per iteration".
  std::string quantity() const;
  std::string format(double value) const;
};

/// Points into the files. Steps are looked for only if the history is charted.
History history_of(std::span<const results::ResultFile> files, const results::MetricChoice& metric,
                   const FindSteps& find_steps);

}  // namespace tickbench::report
