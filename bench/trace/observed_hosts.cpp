#include "trace/any_timer_order.hpp"
#include "trace/loop_host.hpp"

namespace tickbench::trace {

struct Relay {
  void on_turn() const { listener->on_turn(); }
  void on_phase(tick::Phase phase) const { listener->on_phase(phase); }
  void on_job(tick::PromiseId job) const { listener->on_job(job); }

  LoopListener* listener = nullptr;
};

std::unique_ptr<Host> make_observed_host(LoopKind loop, const Choices& choices,
                                         LoopListener& listener) {
  std::unique_ptr<Host> host;
  matrix::with_named(matrix::timer_orders, choices.timers,
                     []<class Order>() { AnyTimerOrder::choose<Order>(); });
  matrix::with_named(matrix::queues, choices.queue, [&]<class Queue>() {
    matrix::with_named(matrix::jobs, choices.jobs, [&]<class Jobs>() {
      using Policies = tick::Policies<Jobs, AnyTimerOrder>;
      host = host_on<Queue, tick::LaneInbox, Relay, Policies>(loop, listener);
    });
  });
  return host;
}

}  // namespace tickbench::trace
