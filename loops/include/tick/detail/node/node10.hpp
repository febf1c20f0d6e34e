// Where Node 10 differs outside its timers. Rule names such as L8 are those of docs/ordering.md.
#pragma once

#include <tick/detail/node/checkpoint.hpp>
#include <tick/detail/node/phases.hpp>

namespace tick::detail {

/// L11
struct ReportStillUnhandled {
  static void begin(const StateList& /*rejections*/) noexcept {}
  static bool reports(const State& state) noexcept { return (state.flags & State::handled) == 0; }
};

struct WholeBatch {
  static bool allows_next() noexcept { return true; }
};

template <Choices P>
class Node10CheckPhase : public Immediates<P, WholeBatch> {
 public:
  explicit Node10CheckPhase(Errors& errors) : Immediates<P, WholeBatch>(errors, {}) {}

  void drain(auto& checkpoint) {  // L8
    for (bool threw_before = false; this->has_batch();) {
      if (checkpoint.guarded([&] { this->immediates.run_next(); })) continue;
      if (!this->has_batch()) {  // L9
        if (!threw_before) return;
        this->begin();
      }
      threw_before = true;
    }
    checkpoint.run();
  }
};

}  // namespace tick::detail
