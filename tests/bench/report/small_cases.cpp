// Six small scheduler-like benchmarks: a stranger's executable, for testing and rating `compare`.
// SMALL_CASES_WORK=110 makes each do 10% more work an iteration. SMALL_CASES_FAULT=error, crash or
// hang makes `heap` do that.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cstdlib>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <string_view>

namespace {

std::string_view setting(const char* name, const char* usual) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : usual;
}

template <std::invocable<unsigned> Operation>
void repeat(benchmark::State& state, Operation operation) {
  const auto work = std::strtoul(setting("SMALL_CASES_WORK", "100").data(), nullptr, 10);
  unsigned key = 0;
  while (state.KeepRunning()) {
    for (unsigned long i = 0; i < work; ++i) operation(++key);
    benchmark::ClobberMemory();
  }
}

void function_queue(benchmark::State& state) {
  std::deque<std::function<unsigned()>> tasks;
  repeat(state, [&](unsigned key) {
    tasks.emplace_back([key] { return key; });
    benchmark::DoNotOptimize(tasks.front()());
    tasks.pop_front();
  });
}

void linked_list(benchmark::State& state) {
  std::list<unsigned> tasks(64);
  repeat(state, [&](unsigned key) {
    tasks.push_back(key);
    tasks.pop_front();
  });
}

void heap(benchmark::State& state) {
  const std::string_view fault = setting("SMALL_CASES_FAULT", "");
  if (fault == "error") state.SkipWithError("lost a task");
  if (fault == "crash") std::_Exit(3);
  if (fault == "hang") pause();
  std::priority_queue<unsigned, std::vector<unsigned>, std::greater<>> deadlines(
      {}, std::vector<unsigned>(64));
  repeat(state, [&](unsigned key) {
    deadlines.push(key);
    deadlines.pop();
  });
}

void ordered_map(benchmark::State& state) {
  std::map<unsigned, unsigned> timers;
  repeat(state, [&](unsigned key) {
    timers.emplace(key, key);
    if (timers.size() > 64) timers.erase(timers.begin());
  });
}

void shared_state(benchmark::State& state) {
  repeat(state, [](unsigned key) { benchmark::DoNotOptimize(std::make_shared<unsigned>(key)); });
}

void mixing(benchmark::State& state) {
  unsigned sum = 1;
  repeat(state, [&](unsigned key) { sum = (sum ^ key) * 2654435761U % 1000003U; });
  benchmark::DoNotOptimize(sum);
}

BENCHMARK(function_queue);
BENCHMARK(linked_list);
BENCHMARK(heap);
BENCHMARK(ordered_map);
BENCHMARK(shared_state);
BENCHMARK(mixing);

}  // namespace

BENCHMARK_MAIN();
