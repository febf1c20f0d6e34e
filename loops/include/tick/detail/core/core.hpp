// The parts that every loop has, and that no template argument changes.
#pragma once

#include <memory>

#include <tick/detail/core/errors.hpp>
#include <tick/detail/core/load_meter.hpp>
#include <tick/detail/core/memory.hpp>
#include <tick/detail/core/runner.hpp>
#include <tick/detail/core/stalls.hpp>
#include <tick/detail/io/reactor.hpp>
#include <tick/detail/promise/core.hpp>
#include <tick/options.hpp>

namespace tick::detail {

struct Core : Pinned {
  Core(PromiseCore& promise_core, const LoopOptions& options)
      : promises(promise_core), reactor(options) {}

  // Workers go first: they may still be using what the rest owns.
  void for_each_store(auto visit) {
    visit(reactor);
    if (Mailbox* mailbox = reactor.mailbox()) visit(*mailbox);
    visit(errors);
    visit(stalls);
    visit(promises);
    visit(promises.helpers);
  }
  void count(Stats& stats) const {
    stats.turns = runner.turns();
    if (load) stats.load = load->figures();
  }

  Runner runner;
  PromiseCore& promises;
  std::unique_ptr<LoadMeter> load;
  Errors errors;
  Stalls stalls;
  TrimSchedule trim_schedule;
  Reactor reactor;
};

}  // namespace tick::detail
