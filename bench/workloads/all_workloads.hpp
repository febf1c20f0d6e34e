// A workload is a struct with a Descriptor, `about`, and a function template `run<S>(Trial&)` whose
// constraints say what it needs of a subject.
#pragma once

#include "workloads/awaits.hpp"
#include "workloads/captures.hpp"
#include "workloads/combinators.hpp"
#include "workloads/deferral.hpp"
#include "workloads/latency.hpp"
#include "workloads/memory.hpp"
#include "workloads/programs.hpp"
#include "workloads/promises.hpp"
#include "workloads/replay.hpp"
#include "workloads/server_calls.hpp"
#include "workloads/sockets.hpp"
#include "workloads/threads.hpp"
#include "workloads/timers.hpp"

namespace tickbench::workloads {

template <class... Workloads>
struct List {};

/// In the order of tables.
// clang-format off
using All = List<
    Request, TimerSpaced, TimerSpacedRefresh, NextTickSingle, ThenSingle, ImmediateSingle, TaskWork,
    ReplayExpress, ReplayFastify, ReplayEslint,
    NextTickBurst, NextTickRandom, NextTickChain, MicrotaskBurst, MicrotaskChain,
    ThenChain, ThenFanout, AwaitInterleaved, Await, PromiseAllPending, PromiseAll,
    ImmediateBurst, ImmediateChain, MessageBurst, MessageChain,
    TimerFire, TimerCancel, TimerChurn, TimerRefresh, Post, PingPong, Echo, TimerClamp,

    FirstUse, NextTickTypes, Capture64, Capture256, CaptureString, CaptureShared,
    ImmediateClear, TimerOneDelay, TimerFewDelays, TimerDistinctDelays, TimerInterval,
    PromiseReject, PromiseHandlers, AwaitNested,
    WithTimeout, SleepCancelled, Signal, HostedTurn, PostBounded,
    PromiseAllSettledPending, PromiseRacePending, PromiseAnyPending,

    NextTickLatency, ThenLatency, ImmediateLatency,
    TimerLateness, TimerLatenessMicrotasks, TimerLatenessImmediates, TimerLatenessFrames,
    InputLatencyIdle, InputLatencyMicrotasks, InputLatencyImmediates, InputLatencyFrames,
    PostLatency,

    MemoryTask, MemoryTimer, MemoryThen, MemoryKept>;
// clang-format on

}  // namespace tickbench::workloads
