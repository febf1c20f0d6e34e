#include <tick/browser_loop.hpp>

#include "workloads/loop_subject.hpp"
#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

void tickbench::add_browser_loops() {
  for_each_queue("tick.browser.", []<class Queue>(const std::string& name) {
    add_core<LoopSubject<tick::BrowserLoop<Queue>>>(name);
  });
  using Browser = LoopSubject<tick::BrowserLoop<>>;
  const std::string name = "tick.browser.ring";
  add_wide_timers<Browser>(name);
  // Timers of 4 ms, since the clamp would stretch shorter ones and that would pass for lateness.
  add_row("timer_lateness_frames", name, TimerLateness<Browser, BusyFrames, 4>::measure);
  add_sockets<Browser>(name);
  add_row("post", name, post<Browser>);
  add_row("timer_clamp", "tick.delay.html", TimerClamp<Browser>::measure);
}
