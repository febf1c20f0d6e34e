// Notes what waits in each queue after every step, for the HTML page. It only watches: promise
// jobs and timers are read back from the loop, and other callbacks wait until they run or are
// cleared.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "trace/host.hpp"
#include "trace/listing.hpp"
#include "trace/trace.hpp"

namespace tickbench::trace {

/// The queue that holds the callbacks of an op.
std::string_view queue_of(Op op);

class Timeline {
 public:
  /// Names a callback that was handed to the loop.
  using Ticket = std::size_t;

  /// Writes to the trace's entries and frames. `moment` is kept up to date by the caller.
  Timeline(const Scenario& scenario, Host& host, Trace& trace, const Moment& moment)
      : listing_(list_steps(scenario)), host_(host), trace_(trace), moment_(moment) {}

  Ticket next_ticket() const { return callbacks_.size(); }
  void scheduled(const Step& step, const Handle& handle);
  /// After clear, refresh, ref, unref or mutate.
  void applied(const Step& step, Ticket ticket);
  void made(const Step& step, const Promise& promise);

  void started(Ticket ticket);
  void job_started(tick::PromiseId job);
  void nothing_runs() { running_.reset(); }

  void add_frame(std::string_view event, const Step* step) { add_frame_at(event, line_of(step)); }

 private:
  struct Scheduled {
    const Step* step;
    Handle handle;
    std::int64_t since_ms;
    std::optional<std::size_t> entry{};  // Its latest.
  };

  std::size_t line_of(const Step* step) const { return step ? listing_.line_of.at(step) : 0; }
  void add_frame_at(std::string_view event, std::size_t line);
  std::size_t open(std::string_view queue, const Step* step, std::int64_t since_ms);
  void open(Scheduled& callback);
  bool is_open(std::optional<std::size_t> entry) const;
  void close(std::optional<std::size_t> entry);
  void add_job(tick::PromiseId job);
  void read_loop();

  Listing listing_;
  Host& host_;
  Trace& trace_;
  const Moment& moment_;
  std::vector<Scheduled> callbacks_;
  std::vector<Ticket> timers_;
  // Holding each promise keeps its id from passing to another.
  std::unordered_map<tick::PromiseId, std::pair<const Step*, Promise>> makers_;
  std::deque<std::size_t> jobs_;
  std::optional<std::size_t> mutation_delivery_;
  std::optional<std::size_t> running_;
};

}  // namespace tickbench::trace
