// A browser's task queues, and the phase that runs one task from them or from the timers.
// Rule names such as B1 are those of docs/ordering.md.
#pragma once

#include <array>
#include <cstddef>
#include <stdexcept>
#include <utility>

#include <tick/detail/browser/source_picker.hpp>
#include <tick/detail/timers/html_rules.hpp>
#include <tick/detail/timers/timers.hpp>

namespace tick::detail {

template <Choices P>
using HtmlTimers = Timers<HtmlTimerRules<P>>;

template <Choices P>
class TaskSources {
 public:
  static constexpr Phase phase = Phase::task;

  explicit TaskSources(HtmlTimers<P>& timers) : timers_(timers) {}

  template <Callback F>
  void push(TaskSource source, F&& callback) {
    queue_of(source).push(std::forward<F>(callback));
    queued_sources_ |= SourcePicker::bit(source);
    ++queued_tasks_;
  }

  void set_priority(TaskSource source, int priority) noexcept {
    picker_.set_priority(source, priority);
  }

  bool has_queued() const noexcept { return queued_sources_ != 0; }
  /// Whether the phase found a task in this turn.
  bool had_task() const noexcept { return ready_ != 0; }

  static void begin() noexcept {}
  bool has_batch() {
    ready_ = (timers_.has_batch() ? SourcePicker::bit(TaskSource::timer) : 0) | queued_sources_;
    return had_task();
  }

  void drain(auto& checkpoint) {  // B1
    const TaskSource source = picker_.pick(ready_, queued_tasks_);
    if (source == TaskSource::timer) return timers_.drain(checkpoint);
    --queued_tasks_;
    checkpoint.run_task([&] {
      auto& queue = queue_of(source);
      const AtExit note_empty([&] {
        if (queue.empty()) queued_sources_ &= ~SourcePicker::bit(source);
      });
      queue.run(1);
    });
  }

  void for_each_store(auto visit) {
    for (auto& queue : queues_) visit(queue);
  }
  void count(Stats& stats) const { stats.tasks += queued_tasks_; }

 private:
  auto& queue_of(TaskSource source) { return queues_[static_cast<std::size_t>(source)]; }

  HtmlTimers<P>& timers_;
  unsigned queued_sources_ = 0;
  unsigned ready_ = 0;
  std::size_t queued_tasks_ = 0;
  SourcePicker picker_;
  std::array<typename P::Queue, SourcePicker::sources - 1> queues_;
};

}  // namespace tick::detail
