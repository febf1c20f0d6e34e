#include "trace/timeline.hpp"

namespace tickbench::trace {

std::string_view queue_of(Op op) {
  switch (op) {
    case Op::next_tick:
    case Op::io:
    case Op::close:
      return name_of(op);
    case Op::set_timeout:
    case Op::set_interval:
      return "timers";
    case Op::set_immediate:
      return "immediates";
    case Op::post_message:
      return "messages";
    case Op::request_animation_frame:
      return "frames";
    default:
      return "microtasks";
  }
}

std::vector<std::string_view> queues_of(LoopKind loop) {
  if (loop == LoopKind::browser) return {"microtasks", "messages", "timers", "frames"};
  return {"nextTick", "microtasks", "timers", "io", "immediates", "close"};
}

void Timeline::scheduled(const Step& step, const Handle& handle) {
  if (std::holds_alternative<tick::TimerHandle>(handle)) timers_.push_back(next_ticket());
  callbacks_.push_back({&step, handle, moment_.ms});
  if (step.op != Op::observe) open(callbacks_.back());
}

void Timeline::applied(const Step& step, Ticket ticket) {
  Scheduled& callback = callbacks_[ticket];
  if (step.op == Op::clear || step.op == Op::refresh) close(callback.entry);
  if (step.op == Op::refresh) callback.since_ms = moment_.ms;
  if (step.op == Op::mutate && !is_open(mutation_delivery_)) {
    mutation_delivery_ = open(queue_of(step.op), &step, moment_.ms);
  }
  if (step.op == Op::mutate) callback.entry = mutation_delivery_;
}

void Timeline::made(const Step& step, const Promise& promise) {
  makers_.try_emplace(promise.id(), &step, promise);
}

void Timeline::started(Ticket ticket) {
  Scheduled& callback = callbacks_[ticket];
  // An interval can run again before any frame has seen it wait.
  if (callback.step->op == Op::set_interval && !is_open(callback.entry)) open(callback);
  close(running_ = callback.entry);
  callback.since_ms = moment_.ms;
  add_frame("start", callback.step);
}

void Timeline::job_started(tick::PromiseId job) {
  // The loop has taken it off its list, perhaps before any frame saw it there.
  const bool is_unseen = jobs_.empty();
  if (is_unseen) add_job(job);
  const std::size_t entry = jobs_.front();
  jobs_.pop_front();
  if (is_unseen) add_frame_at("job", trace_.entries[entry].line);
  close(running_ = entry);
  add_frame_at("start", trace_.entries[entry].line);
}

void Timeline::add_frame_at(std::string_view event, std::size_t line) {
  read_loop();
  Budget::require(std::max(trace_.frames.size(), trace_.entries.size()), limits::page_steps,
                  "steps on one page");
  trace_.frames.push_back({moment_, event, line, running_, trace_.lines.size()});
}

void Timeline::read_loop() {
  std::size_t position = 0;
  host_.promises().for_each_pending_job([&](tick::PromiseId job) {
    if (position++ >= jobs_.size()) add_job(job);
  });
  for (const Ticket ticket : timers_) {
    Scheduled& timer = callbacks_[ticket];
    if (timer.entry == running_) continue;
    if (!host_.pending(std::get<tick::TimerHandle>(timer.handle))) {
      close(timer.entry);
    } else if (!is_open(timer.entry)) {
      open(timer);
    }
  }
}

void Timeline::add_job(tick::PromiseId job) {
  const auto maker = makers_.find(job);
  const Step* step = maker != makers_.end() ? maker->second.first : nullptr;
  jobs_.push_back(open(queue_of(Op::then), step, moment_.ms));
}

std::size_t Timeline::open(std::string_view queue, const Step* step, std::int64_t since_ms) {
  trace_.entries.push_back({queue, step ? name_of(step->op) : "", line_of(step),
                            step ? step->ms() : 0, since_ms, trace_.frames.size()});
  return trace_.entries.size() - 1;
}

void Timeline::open(Scheduled& callback) {
  const auto earlier = callback.entry;
  // Node counts an interval from the start of its callback, and a browser from the end.
  const bool is_from_end = earlier && trace_.loop == LoopKind::browser;
  callback.entry = open(queue_of(callback.step->op), callback.step,
                        is_from_end ? trace_.frames.back().moment.ms : callback.since_ms);
  trace_.entries.back().parent = earlier ? earlier : running_;
}

bool Timeline::is_open(std::optional<std::size_t> entry) const {
  return entry && !trace_.entries[*entry].until;
}

void Timeline::close(std::optional<std::size_t> entry) {
  if (is_open(entry)) trace_.entries[*entry].until = trace_.frames.size();
}

}  // namespace tickbench::trace
