// Node 10 and the browser on the default queue, where their code is not the default loop's.
#include <tick/browser_loop.hpp>
#include <tick/legacy_node_loop.hpp>

#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

namespace tickbench {

using namespace workloads;

void add_other_loops() {
  using Legacy = LoopSubject<tick::LegacyNodeLoop<>>;
  constexpr std::string_view legacy = "tick.legacy.ring";
  add_core<Legacy, Api::queue>(legacy);
  add_core<Legacy, Api::timers>(legacy);
  add_replays<Legacy>(legacy);
  add_workloads<Legacy, Await, AwaitInterleaved, Echo, Post>(legacy);

  using Browser = LoopSubject<tick::BrowserLoop<>>;
  constexpr std::string_view browser = "tick.browser.ring";
  add_core<Browser, Api::queue>(browser);
  add_if<Browser>(browser, [](const Descriptor& workload) {
    return workload.api == Api::timers && (workload.is_batch() || workload.on_live_loop);
  });
  add_workloads<Browser, TimerLatenessFrames, InputLatencyIdle, InputLatencyFrames, Post>(browser);
  add_api<Browser, Api::delay>("tick.delay.html");
}

}  // namespace tickbench
