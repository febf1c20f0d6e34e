// Puts loops on a virtual clock behind Scheduler, so that they run the same tests as any other.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <utility>
#include <vector>

#include <tick/testing/any_loop.hpp>
#include <tick/testing/scheduler.hpp>

namespace tick::testing {

class LoopScheduler final : public Scheduler {
 public:
  LoopScheduler(const LoopMaker& maker, Way way) : loop_(maker.make(maker.options)), way_(way) {}

  Id defer(Callback callback) override {
    const Ticket ticket = loop_->schedule(way_, std::move(callback));
    return way_ == Way::batched ? id_of(ticket) : no_id;
  }
  Id set_timeout(Callback callback, Delay delay) override {
    return id_of(loop_->set_timeout(std::move(callback), delay));
  }
  Id set_interval(Callback callback, Delay period) override {
    return id_of(loop_->set_interval(std::move(callback), period));
  }
  void clear(Id id) override { loop_->clear(tickets_.at(id)); }
  void run() override { loop_->run(); }

  bool has_virtual_clock() const override { return true; }
  Time now() override { return loop_->now(); }
  void spend(Delay time) override { loop_->spend(time); }

 private:
  Id id_of(Ticket ticket) {
    tickets_.push_back(ticket);
    return tickets_.size() - 1;
  }

  std::unique_ptr<AnyLoop> loop_;
  Way way_;
  std::vector<Ticket> tickets_{Ticket{}};  // The first is no_id's.
};

/// Each loop once for each of its ways to defer.
inline std::vector<SchedulerMaker> as_schedulers(const std::vector<LoopMaker>& loops) {
  std::vector<SchedulerMaker> makers;
  for (const LoopMaker& loop : loops) {
    for (const Way way : fifo_ways) {
      if (way == Way::timeout) continue;
      makers.push_back({loop.name + "_" + ::testing::PrintToString(way),
                        [loop, way] { return std::make_unique<LoopScheduler>(loop, way); }});
    }
  }
  return makers;
}

}  // namespace tick::testing
