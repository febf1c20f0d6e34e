#include "trace/session.hpp"

#include <utility>

namespace tickbench::trace {
namespace {

std::unique_ptr<Host> host_for(const RunOptions& options, LoopListener& listener) {
  if (options.detail == Detail::lines && options.choices == all_choices().front()) {
    return make_default_host(options.loop, listener);
  }
  return make_observed_host(options.loop, options.choices, listener);
}

}  // namespace

Session::Session(const Scenario& scenario, const RunOptions& options)
    : budget(options.max_steps),
      scenario_(scenario),
      trace_{options.loop},
      host_(host_for(options, *this)) {
  if (options.detail == Detail::timeline) {
    timeline_ = std::make_unique<Timeline>(scenario, *host_, trace_, moment_);
  }
}

Trace Session::finish(const Callback& main) {
  add_frame("start", nullptr);
  host_->run(main);
  leave_callback("");
  attempt(nullptr, [&] { add_frame("end", nullptr); });
  if (out_of_memory_) throw std::bad_alloc();
  if (fault_) throw ScenarioError(*fault_);
  return std::move(trace_);
}

void Session::read_clock() {
  moment_.ms = std::chrono::duration_cast<std::chrono::milliseconds>(host_->now()).count();
  Budget::require(moment_.ms, limits::virtual_ms, "ms of virtual time");
}

void Session::log(std::string_view text) {
  budget.spend_line();
  trace_.lines.push_back({text, moment_});
}

void Session::start_callback(const Step& step, Timeline::Ticket ticket) {
  moment_.queue = queue_of(step.op);
  latest_step_ = &step;
  if (timeline_) attempt(&step, [&] { timeline_->started(ticket); });
}

void Session::add_frame(std::string_view event, const Step* step) {
  if (timeline_) timeline_->add_frame(event, step);
}

void Session::on_turn() {
  ++moment_.turn;
  if (!timeline_) return;
  leave_callback("");
  moment_.phase = "";
  attempt(nullptr, [&] { add_frame("turn", nullptr); });
}

void Session::on_phase(tick::Phase phase) { moment_.phase = tick::to_string(phase); }

void Session::on_job(tick::PromiseId job) {
  moment_.queue = queue_of(Op::then);
  if (timeline_) attempt(nullptr, [&] { timeline_->job_started(job); });
}

void Session::on_uncaught(std::exception_ptr error) { report("uncaught", std::move(error)); }

void Session::on_unhandled(std::exception_ptr error) {
  leave_callback("rejections");
  report("unhandled", std::move(error));
}

void Session::leave_callback(std::string_view queue) {
  moment_.queue = queue;
  if (timeline_) timeline_->nothing_runs();
}

void Session::report(std::string_view event, std::exception_ptr error) {
  attempt(nullptr, [&] {
    std::string text = std::string(event) + ' ';
    Value(error).print(text, budget);
    log(text);
    add_frame(event, nullptr);
  });
}

void Session::fail(const Step* step, const std::string& cause) {
  if (fault_) return;
  fault_.emplace(step != nullptr ? place_of(scenario_, *step) : "main", cause);
  host_->stop();
}

}  // namespace tickbench::trace
