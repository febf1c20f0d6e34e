// Chooses which task source a browser loop serves next: the highest priority that has a task,
// except that a source passed over for too long gets one task in.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <tick/task_source.hpp>

namespace tick::detail {

class SourcePicker {
 public:
  static constexpr std::size_t sources = static_cast<std::size_t>(TaskSource::timer) + 1;

  static constexpr unsigned bit(TaskSource source) { return 1U << static_cast<unsigned>(source); }

  void set_priority(TaskSource source, int priority) noexcept {
    priorities_[static_cast<std::size_t>(source)] = priority;
  }

  /// `ready` has a bit for each source with a task; `backlog` is how many tasks are queued in all.
  TaskSource pick(unsigned ready, std::size_t backlog) noexcept {
    if (!std::has_single_bit(ready)) return pick_among(ready, backlog);
    waiting_ = 0;
    return static_cast<TaskSource>(std::countr_zero(ready));
  }

 private:
  TaskSource pick_among(unsigned ready, std::size_t backlog) noexcept;

  std::array<int, sources> priorities_{50, 40, 30, 20, 10, 0};
  std::array<std::uint64_t, sources> serve_by_{};
  std::array<std::uint64_t, sources> last_served_{};
  std::uint64_t picks_ = 0;
  unsigned waiting_ = 0;  // The sources whose `serve_by_` counts.
};

}  // namespace tick::detail
