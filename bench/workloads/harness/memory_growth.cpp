#include "workloads/harness/memory_growth.hpp"

#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "workloads/harness/trial.hpp"

namespace tickbench {
namespace {

// From smaps_rollup, which counts pages; statm reports an estimate.
double resident_bytes() {
  std::ifstream rollup("/proc/self/smaps_rollup");
  for (std::string word; rollup >> word;) {
    if (double kibibytes = 0; word == "Anonymous:" && rollup >> kibibytes) return kibibytes * 1024;
  }
  Trial::skip("cannot read /proc/self/smaps_rollup");
}

}  // namespace

MemoryGrowth::MemoryGrowth() {
  malloc_trim(0);
  start_ = resident_bytes();
}

double MemoryGrowth::bytes() const { return std::max(0.0, resident_bytes() - start_); }

}  // namespace tickbench
