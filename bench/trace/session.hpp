// One run of a scenario, apart from the meaning of its steps: the loop, the log and the limits.
#pragma once

#include <concepts>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>

#include "trace/budget.hpp"
#include "trace/host.hpp"
#include "trace/timeline.hpp"
#include "trace/trace.hpp"

namespace tickbench::trace {

/// A scenario can catch any exception, so a fault is kept here instead. From then on no step runs,
/// the queues drain, and finish() throws it.
class Session final : private LoopListener {
 public:
  Session(const Scenario& scenario, const RunOptions& options);

  /// Runs the loop with `main` as its script.
  Trace finish(const Callback& main);

  /// Does some work for a step, unless the run has failed. A runtime_error or bad_alloc is a fault.
  template <std::invocable Work>
  void attempt(const Step* step, Work work) {
    if (has_failed()) return;
    if (step != nullptr) latest_step_ = step;
    try {
      read_clock();
      work();
    } catch (const std::runtime_error& error) {
      fail(step != nullptr ? step : latest_step_, error.what());
    } catch (const std::bad_alloc&) {
      out_of_memory_ = true;
      host_->stop();
    }
  }

  bool has_failed() const { return fault_.has_value() || out_of_memory_; }
  Host& host() { return *host_; }
  std::int64_t ms() const { return moment_.ms; }
  void read_clock();

  void log(std::string_view text);
  void start_callback(const Step& step, Timeline::Ticket ticket);
  void add_frame(std::string_view event, const Step* step);

  /// Null unless one was asked for.
  Timeline* timeline() { return timeline_.get(); }

  Budget budget;

 private:
  void on_turn() override;
  void on_phase(tick::Phase phase) override;
  void on_job(tick::PromiseId job) override;
  void on_uncaught(std::exception_ptr error) override;
  void on_unhandled(std::exception_ptr error) override;

  void leave_callback(std::string_view queue);
  void report(std::string_view event, std::exception_ptr error);
  void fail(const Step* step, const std::string& cause);

  const Scenario& scenario_;
  Trace trace_;
  Moment moment_;
  const Step* latest_step_ = nullptr;
  std::optional<ScenarioError> fault_;
  bool out_of_memory_ = false;
  std::unique_ptr<Host> host_;
  std::unique_ptr<Timeline> timeline_;
};

}  // namespace tickbench::trace
