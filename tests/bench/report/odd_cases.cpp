// A stranger's executable that misbehaves as ODD_CASES says. Its times are made up, so that no test
// depends on speed. Words: slow, stall, chatty, odd_text, half_rate.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

bool is(std::string_view word) {
  const char* words = std::getenv("ODD_CASES");
  return words != nullptr && std::string_view(words).find(word) != std::string_view::npos;
}

void parse(benchmark::State& state) {
  const double seconds = is("slow") ? 2e-6 : 1e-6;
  const bool stalls = is("stall");
  for (long calls = 1; state.KeepRunning(); ++calls) {
    state.SetIterationTime(stalls && calls % 50'000 == 0 ? 0.05 : seconds);
  }
  state.SetItemsProcessed(state.iterations() * (is("half_rate") ? 1 : 2));
}

// Its repetitions are all short, and only one in ten stalls.
void fixed(benchmark::State& state) {
  static int repetitions = 0;
  const bool stalls = is("stall") && ++repetitions % 10 == 0;
  while (state.KeepRunning()) state.SetIterationTime(stalls ? 11e-4 : 1e-4);
}

void odd(benchmark::State& state) {
  while (state.KeepRunning()) state.SetIterationTime(is("slow") ? 2e-4 : 1e-4);
  state.SetLabel("\x1b[31m\xff\x01");
  for (const char* name : {"name", "label", "real_time", "time_unit", "iterations", "process",
                           "skipped", "error_occurred", "run_type", "family_index", "\xfe"}) {
    state.counters[name] = 3;
  }
  state.counters["error_message"] = NAN;
  state.counters["cpu_time"] = INFINITY;
}

}  // namespace

int main(int argc, char** argv) {
  if (is("chatty")) std::printf("A banner\nProcess %d\nLoading %d... ", getpid(), getpid());
  benchmark::RegisterBenchmark("parse", parse)->UseManualTime();
  benchmark::RegisterBenchmark("fixed", fixed)->UseManualTime()->Iterations(100);
  if (is("odd_text")) benchmark::RegisterBenchmark("caf\xe9 \x1b", odd)->UseManualTime();
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
  if (is("chatty")) std::printf("Process %d is done", getpid());
}
