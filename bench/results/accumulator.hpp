// Pools the results of separate processes, benchmark by benchmark.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <unordered_map>

#include "results/result_file.hpp"

namespace tickbench::results {

class Accumulator {
 public:
  /// Its processes count as new ones. Of two values for a key of the context, the first stays.
  void add(ResultFile run);

  /// Benchmarks may be changed, but not renamed, added or removed while more runs are to come.
  ResultFile& file() { return file_; }

 private:
  ResultFile file_;
  std::unordered_map<std::string, std::size_t> positions_;
  std::set<std::string> warned_;
};

}  // namespace tickbench::results
