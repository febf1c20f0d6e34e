#include "js/journal.hpp"

#include <algorithm>

namespace tickbench::js {

Journal::Journal(const trace::RunOptions& options)
    : budget(options.max_steps),
      keeps_timeline_(options.detail == trace::Detail::timeline),
      trace_{options.loop} {}

void Journal::write(std::string_view text, bool is_error, std::size_t line) {
  budget.spend_text(text.size());
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    budget.spend_line();
    unended_[is_error] += text.substr(0, end);
    end_line(is_error);
    text.remove_prefix(end + 1);
  }
  unended_[is_error] += text;
  add_frame(trace_.lines.empty() || !text.empty() ? "write" : "log", line);
}

void Journal::end_line(bool is_error) {
  trace_.lines.push_back({std::exchange(unended_[is_error], {}), moment, is_error});
}

trace::Trace Journal::finish() {
  for (const bool is_error : {false, true}) {
    if (!unended_[is_error].empty()) end_line(is_error);
  }
  enter("");
  if (keeps_timeline_) trace_.frames.push_back({moment, "end", 0, {}, trace_.lines.size()});
  return std::move(trace_);
}

Journal::Id Journal::add(const Origin& origin) {
  if (!keeps_timeline_) return 0;
  callbacks_.push_back({origin});
  return callbacks_.size() - 1;
}

void Journal::queued(Id callback) {
  if (!keeps_timeline_) return;
  Callback& waiting = callbacks_[callback];
  leave_queue(waiting);
  waiting.entry = trace_.entries.size();
  const auto& [queue, call, line, delay_ms] = waiting.origin;
  trace_.entries.push_back({queue, call, line, delay_ms, moment.ms, trace_.frames.size()});
  trace_.entries.back().parent = running_;
}

void Journal::cleared(Id callback) {
  if (!keeps_timeline_) return;
  leave_queue(callbacks_[callback]);
  callbacks_[callback].is_cleared = true;
}

void Journal::started(Id callback, std::string_view queue) {
  budget.spend_steps(1);
  enter(queue);
  if (!keeps_timeline_) return;
  running_ = callbacks_[callback].entry;
  started_ms_ = moment.ms;
  leave_queue(callbacks_[callback]);
  if (running_) add_frame("start", callbacks_[callback].origin.line);
}

void Journal::repeats(Id callback) {
  if (keeps_timeline_ && !callbacks_[callback].is_cleared && !callbacks_[callback].entry) {
    queued(callback);
    // Node counts an interval from the start of its callback, and a browser from the end.
    if (trace_.loop != trace::LoopKind::browser) trace_.entries.back().queued_ms = started_ms_;
  }
}

void Journal::enter(std::string_view queue) {
  moment.queue = queue;
  running_.reset();
}

void Journal::add_frame(std::string_view event, std::size_t line) {
  if (!keeps_timeline_) return;
  trace::Budget::require(std::max(trace_.frames.size(), trace_.entries.size()),
                         trace::limits::page_steps, "steps on one page");
  // The engine does not say where an `await` goes on, so the job's first act stands for it.
  if (running_ && line != 0 && trace_.entries[*running_].line == 0) {
    trace_.entries[*running_].op = "promise";
    trace_.entries[*running_].line = trace_.frames.back().line = line;
  }
  trace_.frames.push_back({moment, event, line, running_, trace_.lines.size()});
}

void Journal::leave_queue(Callback& callback) {
  if (const auto entry = std::exchange(callback.entry, std::nullopt)) {
    trace_.entries[*entry].until = trace_.frames.size();
  }
}

}  // namespace tickbench::js
