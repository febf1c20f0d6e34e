// Turns a subject into rows. Each function adds those workloads of a family that the subject can
// do.
#pragma once

#include <string_view>

#include "workloads/awaits.hpp"
#include "workloads/background.hpp"
#include "workloads/deferral.hpp"
#include "workloads/latency.hpp"
#include "workloads/memory.hpp"
#include "workloads/promises.hpp"
#include "workloads/sockets.hpp"
#include "workloads/subject.hpp"
#include "workloads/threads.hpp"
#include "workloads/timers.hpp"
#include "workloads/trial.hpp"

namespace tickbench {

template <Subject S>
void add_deferrals(std::string_view name) {
  if constexpr (Defers<S, NextTick>) {
    add_row("next_tick_burst", name, burst<NextTick, S>);
    add_row("next_tick_mixed", name, burst<NextTick, S, TypesInTurn<4>>);
    add_row("next_tick_random", name, burst<NextTick, S, TypesAtRandom<8>>);
    add_row("next_tick_chain", name, chain<NextTick, S>);
  }
  if constexpr (Defers<S, Microtask>) add_row("microtask_burst", name, burst<Microtask, S>);
  if constexpr (Defers<S, Immediate>) {
    add_row("immediate_burst", name, burst<Immediate, S>);
    add_row("immediate_chain", name, chain<Immediate, S>);
  }
  if constexpr (Defers<S, Message>) {
    add_row("message_burst", name, burst<Message, S>);
    add_row("message_chain", name, chain<Message, S>);
  }
}

template <Subject S>
void add_promises(std::string_view name) {
  if constexpr (HasPromises<S>) {
    add_row("microtask_chain", name, chain<Microtask, S>);
    add_row("then_chain", name, then_chain<S>);
    add_row("then_fanout", name, then_fanout<S>);
    add_row("promise_all", name, promise_all<S>);
  }
  if constexpr (Awaits<S>) add_row("await", name, awaits<S, 1>);
}

template <Subject S>
void add_timers(std::string_view name) {
  if constexpr (HasTimers<S>) {
    add_row("timer_fire", name, timer_fire<S>);
    add_row("timer_cancel", name, timer_cancel<S>);
    add_row("timer_churn", name, timer_churn<S>);
  }
  if constexpr (RestartsTimers<S>) add_row("timer_refresh", name, timer_refresh<S>);
}

/// The workloads that every loop runs on every queue.
template <Subject S>
void add_core(std::string_view name) {
  add_deferrals<S>(name);
  add_promises<S>(name);
  add_timers<S>(name);
}

template <Subject S>
void add_captures(std::string_view name) {
  if constexpr (Defers<S, NextTick>) {
    add_row("first_use", name, first_use<S>);
    add_row("next_tick_types", name, burst<NextTick, S, TypesInTurn<32, true>>);
    add_row("capture_0", name, burst<NextTick, S, EmptyTasks>);
    add_row("capture_64", name, burst<NextTick, S, OneType<LargeStep<64>>>);
    add_row("capture_256", name, burst<NextTick, S, OneType<LargeStep<256>>>);
    add_row("capture_string", name, burst<NextTick, S, OneType<StringStep>>);
    add_row("capture_shared", name, burst<NextTick, S, SharingTasks>);
    add_row("memory_task", name, memory_task<S>);
  }
}

template <Subject S>
void add_wide_timers(std::string_view name) {
  if constexpr (HasTimers<S>) {
    add_row("timer_one_delay", name, timer_delays<S, 1>);
    add_row("timer_few_delays", name, timer_delays<S, 8>);
    add_row("timer_distinct_delays", name, timer_delays<S, 0>);
    add_row("timer_interval", name, timer_interval<S>);
  }
}

template <Subject S>
void add_wide_promises(std::string_view name) {
  if constexpr (HasPromises<S>) {
    add_row("promise_reject", name, promise_reject<S>);
    add_row("promise_handlers", name, promise_handlers<S>);
    add_row("promise_race", name, promise_first<S, true>);
    add_row("promise_any", name, promise_first<S, false>);
    add_row("promise_all_settled", name, promise_all_settled<S>);
    add_row("await_nested", name, await_nested<S>);
    add_row("memory_then", name, memory_then<S>);
  }
  if constexpr (Awaits<S>) add_row("await_interleaved", name, awaits<S, 4>);
}

template <Subject S>
void add_deferral_latency(std::string_view name) {
  if constexpr (Defers<S, NextTick>) {
    add_row("next_tick_latency", name, DeferralLatency<NextTick, S>::measure);
  }
  if constexpr (HasPromises<S>) add_row("then_latency", name, DeferralLatency<Then, S>::measure);
  if constexpr (Defers<S, Immediate>) {
    add_row("immediate_latency", name, DeferralLatency<Immediate, S>::measure);
  }
}

template <Subject S>
void add_lateness(std::string_view name) {
  if constexpr (HasTimers<S>) add_row("timer_lateness", name, TimerLateness<S, Idle>::measure);
  if constexpr (HasTimers<S> && BackgroundFor<BusyImmediates, S>) {
    add_row("timer_lateness_immediates", name, TimerLateness<S, BusyImmediates>::measure);
  }
  if constexpr (HasTimers<S> && BackgroundFor<BusyMicrotasks, S>) {
    add_row("timer_lateness_microtasks", name, TimerLateness<S, BusyMicrotasks>::measure);
  }
}

template <Subject S>
void add_sockets(std::string_view name) {
  if constexpr (ReadsSockets<S>) {
    add_row("input_latency_idle", name, input_latency<S, Idle>);
    if constexpr (Defers<S, Immediate>) {
      add_row("immediate_chain_io", name, immediate_chain_io<S>);
      add_row("input_latency_immediates", name, input_latency<S, BusyImmediates>);
    }
    if constexpr (BackgroundFor<BusyMicrotasks, S>) {
      add_row("input_latency_microtasks", name, input_latency<S, BusyMicrotasks>);
    }
    if constexpr (BackgroundFor<BusyFrames, S>) {
      add_row("input_latency_frames", name, input_latency<S, BusyFrames>);
    }
  }
}

template <Subject S>
void add_threads(std::string_view name) {
  if constexpr (HasRemotes<S>) {
    add_row("post", name, post<S>);
    add_row("ping_pong", name, PingPong<S>::measure);
    add_row("post_latency", name, PostLatency<S>::at_rate);
    add_row("post_load", name, PostLatency<S>::at_load);
  }
}

/// This, add_all_with_timers and add_threads together cover every workload once. A peer whose
/// fastest settings differ between the three can give each its own adapter.
template <Subject S>
void add_all_without_timers(std::string_view name) {
  add_deferrals<S>(name);
  add_promises<S>(name);
  add_captures<S>(name);
  add_wide_promises<S>(name);
  add_deferral_latency<S>(name);
  add_sockets<S>(name);
  if constexpr (ClearsImmediates<S>) add_row("immediate_clear", name, immediate_clear<S>);
}

template <Subject S>
void add_all_with_timers(std::string_view name) {
  add_timers<S>(name);
  add_wide_timers<S>(name);
  add_lateness<S>(name);
  if constexpr (HasTimers<S>) add_row("memory_timer", name, memory_timer<S>);
  if constexpr (ReadsSockets<S> && RestartsTimers<S>) add_row("echo", name, echo<S>);
}

/// Adds every workload that S can do, as `workload/name/size`.
template <Subject S>
void add_subject(std::string_view name) {
  add_all_without_timers<S>(name);
  add_all_with_timers<S>(name);
  add_threads<S>(name);
}

}  // namespace tickbench
