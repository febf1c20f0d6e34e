// A program's own work, and how it is kept out of the scheduler's figure.
#pragma once

#include <cstdint>
#include <functional>

#include "workloads/harness/clocks.hpp"
#include "workloads/harness/trial.hpp"

namespace tickbench {

/// A chain of multiplications, each of about a nanosecond. It is the same work in every process,
/// which work that is measured by a clock would not be.
void compute(std::uint32_t steps);

/// Trial::time, where each batch says how much of its time was the scheduler's. The row's figure,
/// `scheduler_ns`, is the median of that for each operation.
void time_net(Trial& trial, std::uint64_t operations,
              const std::function<bool(std::int64_t& net_ns)>& batch);

/// Pieces of work of one length, one for each operation.
class SpacedWork {
 public:
  explicit SpacedWork(std::uint32_t length_ns);

  /// How many a batch must do.
  std::uint32_t pieces() const { return pieces_; }

  void operator()() {
    if (length_ns_ != 0) work();
  }

  /// Times what a batch does between its pieces. Entering and leaving the loop, which few pieces
  /// would share, is left out.
  void time(Trial& trial, const Trial::Batch& batch);

 private:
  void work();

  std::uint32_t length_ns_;
  std::uint32_t pieces_;
  std::int64_t between_ns_ = 0;
  std::int64_t last_end_ns_ = 0;
};

}  // namespace tickbench
