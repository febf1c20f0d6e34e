// Builds small result files for tests.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <string>
#include <vector>

#include "results/reader.hpp"

namespace tickbench::test {

using namespace tickbench::results;

/// `more` is further members, such as `"ops": 100`.
inline std::string row(const std::string& name, double nanoseconds, const std::string& more = "") {
  return fmt::format(R"({{"name": "{0}", "real_time": {1}, "cpu_time": {1}{2}{3}}})", name,
                     nanoseconds, more.empty() ? "" : ", ", more);
}

/// One row for each time, each from a process of its own.
inline std::string processes(const std::string& name, const std::vector<double>& times) {
  std::string rows;
  for (std::size_t i = 0; i < times.size(); ++i) {
    rows += (i > 0 ? ",\n" : "") + row(name, times[i], fmt::format(R"("process": {})", i));
  }
  return rows;
}

inline std::string result_text(const std::vector<std::string>& rows,
                               const std::string& context = "") {
  std::string text = "{\"context\": {" + context + "}, \"benchmarks\": [";
  for (const std::string& one : rows) text += (&one == rows.data() ? "\n" : ",\n") + one;
  return text + "\n]}\n";
}

inline ResultFile results(const std::vector<std::string>& rows, const std::string& context = "") {
  return parse_results(result_text(rows, context), "in.json");
}

template <std::invocable Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace tickbench::test

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
#define EXPECT_LACKS(text, part) EXPECT_PRED_FORMAT2(testing::IsNotSubstring, part, text)
