// Writes the trace of a run: the printed lines and, for a page, what waits in each queue.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "trace/budget.hpp"
#include "trace/trace.hpp"

namespace tickbench::js {

/// A callback, as it was handed to the loop.
struct Origin {
  std::string_view queue;
  std::string_view call;
  std::size_t line = 0;
  double delay_ms = 0;
};

/// Any call may throw std::runtime_error at a limit.
class Journal {
 public:
  /// Names a callback. Without a timeline, all have the same.
  using Id = std::size_t;

  explicit Journal(const trace::RunOptions& options);

  bool keeps_timeline() const { return keeps_timeline_; }

  /// A line is logged once it is ended.
  void write(std::string_view text, bool is_error, std::size_t line);
  trace::Trace finish();

  Id add(const Origin& origin);
  /// From now on the callback waits in its queue, at the back.
  void queued(Id callback);
  void cleared(Id callback);
  void started(Id callback, std::string_view queue);
  /// An interval waits again, unless it was cleared or refreshed.
  void repeats(Id callback);
  /// For what runs that no queue held.
  void enter(std::string_view queue);
  void add_frame(std::string_view event, std::size_t line);

  trace::Moment moment;
  trace::Budget budget;

 private:
  struct Callback {
    Origin origin;
    std::optional<std::size_t> entry{};  // While it waits.
    bool is_cleared = false;
  };

  void end_line(bool is_error);
  void leave_queue(Callback& callback);

  bool keeps_timeline_;
  trace::Trace trace_;
  std::string unended_[2];  // Of standard output and standard error.
  std::vector<Callback> callbacks_;
  std::optional<std::size_t> running_;
  std::int64_t started_ms_ = 0;
};

}  // namespace tickbench::js
