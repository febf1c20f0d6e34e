// How a batch proves that its tasks ran. Tasks are numbered from 0, and each reports its number.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

namespace tickbench {

/// Passes only if the numbers came as 0, 1, 2, ... with none missing, repeated or moved.
/// Not a running hash: that is a chain of loads and stores, which takes longer than a fast queue.
/// Here what is stored does not depend on what is loaded.
class SequenceCheck {
 public:
  void note(std::uint64_t id) {
    if (id != next_) [[unlikely]] {
      in_order_ = false;
    }
    next_ = id + 1;
  }

  /// Gives the verdict on `count` tasks, and starts afresh.
  bool finish(std::uint64_t count) {
    const auto seen = std::exchange(*this, {});
    return seen.in_order_ && seen.next_ == count;
  }

 private:
  std::uint64_t next_ = 0;
  bool in_order_ = true;
};

/// For where no order is promised: catches a task that is lost, or that runs in place of another.
class TallyCheck {
 public:
  void note(std::uint64_t id) {
    ++count_;
    sum_ += id;
  }

  bool finish(std::uint64_t count) {
    const auto seen = std::exchange(*this, {});
    return seen.count_ == count && seen.sum_ == count * (count - 1) / 2;
  }

 private:
  std::uint64_t count_ = 0;
  std::uint64_t sum_ = 0;
};

template <bool Unordered>
using SequenceCheckUnless = std::conditional_t<Unordered, TallyCheck, SequenceCheck>;

/// The plain task: 16 bytes of captures, and nothing to do but report.
template <class Check = SequenceCheck>
struct NumberedTask {
  Check* check;
  std::uint64_t id;
  void operator()() const { check->note(id); }
};

/// check.note(id), compiled in another translation unit, where the optimiser cannot see it.
void note_out_of_line(SequenceCheck& check, std::uint64_t id);

}  // namespace tickbench
