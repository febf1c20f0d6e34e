// Throughput of ticks by what their closures hold.
#pragma once

#include "workloads/deferral.hpp"
#include "workloads/harness/task_shapes.hpp"

namespace tickbench::workloads {

struct NextTickTypes : Burst<NextTick, TypesInTurn<32>> {
  static constexpr auto about =
      describe("next_tick_types", Api::queue, WorkloadKind::throughput, Sizes::few_batches,
               rival::native, Tier::extra, "ns/task",
               "A tick of 32 types in turn, each calling into another translation unit");
};

struct Capture64 : Burst<NextTick, OneType<LargeTask<64>>> {
  static constexpr auto about =
      describe("capture_64", Api::queue, WorkloadKind::throughput, Sizes::few_batches,
               rival::native, Tier::extra, "ns/task", "A tick with 64 bytes of captures");
};

struct Capture256 : Burst<NextTick, OneType<LargeTask<256>>> {
  static constexpr auto about =
      describe("capture_256", Api::queue, WorkloadKind::throughput, Sizes::few_batches,
               rival::native, Tier::extra, "ns/task", "A tick with 256 bytes of captures");
};

struct CaptureString : Burst<NextTick, OneType<StringTask>> {
  static constexpr auto about =
      describe("capture_string", Api::queue, WorkloadKind::throughput, Sizes::few_batches,
               rival::native, Tier::extra, "ns/task", "A tick that owns a short std::string");
};

struct CaptureShared : Burst<NextTick, SharingTasks> {
  static constexpr auto about =
      describe("capture_shared", Api::queue, WorkloadKind::throughput, Sizes::few_batches,
               rival::native, Tier::extra, "ns/task", "A tick that owns a std::shared_ptr");
};

}  // namespace tickbench::workloads
