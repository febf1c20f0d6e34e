#pragma once

namespace tickbench {

/// Growth of the process's resident memory since construction.
class MemoryGrowth {
 public:
  /// First has malloc return what it holds free, which would otherwise hide growth.
  MemoryGrowth();
  double bytes() const;

 private:
  double start_;
};

}  // namespace tickbench
