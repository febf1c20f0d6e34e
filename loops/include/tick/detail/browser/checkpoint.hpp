// A browser's microtask checkpoint. Rule names such as B6 are those of docs/ordering.md.
#pragma once

#include <tick/detail/browser/task_sources.hpp>
#include <tick/detail/core/checkpoint.hpp>
#include <tick/promise.hpp>

namespace tick::detail {

template <Choices P>
class HtmlCheckpointRules {
 public:
  static constexpr bool follows_a_throw = true;  // B6

  explicit HtmlCheckpointRules(TaskSources<P>& tasks) : tasks_(tasks) {}

  static bool is_idle() noexcept { return true; }

  static bool begin(auto& /*checkpoint*/) { return true; }

  bool drain(auto& checkpoint) {
    Stalls::Stopwatch stopwatch;
    do {
      checkpoint.run_microtasks(stopwatch);
      checkpoint.finish(
          [&](PromiseCore& promises) { queue_reports(checkpoint.errors(), promises); });
    } while (checkpoint.is_needed());
    return true;
  }

  static void for_each_store(auto /*visit*/) {}
  static void count(Stats& /*stats*/) {}

 private:
  /// B6. Reports share the messages' queue, which keeps the two in the order queued.
  void queue_reports(const Errors& errors, PromiseCore& promises) {
    const auto is_unhandled = [](const State& state) {
      return (state.flags & State::handled) == 0;
    };
    while (State* rejection = promises.rejections.first()) {
      if (is_unhandled(*rejection)) {
        tasks_.push(TaskSource::message,
                    [&errors, is_unhandled, promise = share<void>(*rejection)] {
                      const State& state = Access::state(promise);
                      if (is_unhandled(state)) errors.report_unhandled(state.error);
                    });
      }
      PromiseCore::release(promises.unlist_rejection());
    }
  }

  TaskSources<P>& tasks_;
};

}  // namespace tick::detail
