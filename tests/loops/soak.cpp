// `soak SECONDS` keeps all three loops at mixed work, and prints resident memory twenty times.
// It fails if the second half's peak is more than 2 MiB above the first half's, or if
// descriptors pile up.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <thread>

#include <tick/testing/probes.hpp>

#include "support/every_loop.hpp"
#include "support/system.hpp"

namespace tick::testing {
namespace {

using namespace std::chrono_literals;

/// One round of everything, ending with nothing pending. Returns whether all of it ran.
bool run_round(AnyLoop& loop, std::minstd_rand& random, long& ran) {
  AnyLoop::Common& common = loop.common();
  long expected = ran;
  const auto count = [&] { ++ran; };
  const auto counted = [&] { return ++expected, count; };

  for (auto left = random() % 100; left > 0; --left) {
    for (const Way way : fifo_ways) loop.schedule(way, counted());
    loop.clear(loop.schedule(Way::batched, count));
    const Ticket timeout = loop.set_timeout(count, 1s + random() % 100'000 * 1ms);
    loop.refresh(timeout);
    loop.clear(timeout);

    const auto [promise, resolver] = common.with_resolvers<int>();
    common.all(std::vector{loop.await(promise, counted()), common.resolve(1)}).finally(counted());
    loop.set_timeout([done = resolver] { done.resolve(1); }, random() % 3 * 1ms);
    loop.await(common.with_resolvers<int>().promise, count);  // Abandoned.
  }
  loop.schedule(Way::late, counted());
  loop.schedule(Way::task, [] { throw Boom(); });
  common.reject(Boom());
  common.offload([] {}).then(counted());

  SocketPair sockets;
  const WatchHandle watch = common.watch(sockets.near);
  common.readable(watch).then([&, closed = counted()] {
    sockets.near = -1;
    loop.close(watch, closed);
  });
  expected += 100;
  const std::jthread producer([&, remote = loop.remote(16)] {
    sockets.send("data");
    for (int posts = 0; posts < 100; ++posts) remote.post(count);
  });
  loop.run();
  return ran == expected;
}

bool soak(std::chrono::duration<double> length) {
  std::vector<std::unique_ptr<AnyLoop>> loops;
  for (const LoopMaker& maker : real_time_loops()) {
    AnyLoop& loop = *loops.emplace_back(maker.make({}));
    loop.common().on_uncaught_exception([](const std::exception_ptr&) {});
    if (maker.traits.is_default) grow_timer_storage(loop);
  }
  std::minstd_rand random(1);
  long ran = 0;
  std::size_t peaks[2]{};
  std::size_t descriptors[2]{};
  const Instant start = SteadyClock::now();
  std::puts("seconds  callbacks  resident KiB  descriptors");
  for (int sample = 0; sample < 20; ++sample) {
    do {
      for (const auto& loop : loops) {
        if (!run_round(*loop, random, ran)) throw std::runtime_error("a callback was lost");
      }
    } while (SteadyClock::now() - start < length * (sample + 1) / 20);
    const std::size_t resident = resident_bytes() >> 10;
    peaks[sample / 10] = std::max(peaks[sample / 10], resident);
    descriptors[sample / 10] = open_descriptors();
    std::printf("%7ld %10ld %13zu %12zu\n", (SteadyClock::now() - start) / 1s, ran, resident,
                descriptors[sample / 10]);
    std::fflush(stdout);
  }
  // Each loop opens its io_uring only when it first pays.
  return peaks[1] <= peaks[0] + 2048 && descriptors[1] <= descriptors[0] + loops.size();
}

}  // namespace
}  // namespace tick::testing

int main(int argc, char** argv) {
  char* end = nullptr;
  const double seconds = argc == 2 ? std::strtod(argv[1], &end) : 0;
  if (!(seconds > 0 && seconds < 1e9) || *end != '\0') {
    std::fputs("usage: soak SECONDS, such as `soak 600`\n", stderr);
    return 2;
  }
  return tick::testing::soak(std::chrono::duration<double>(seconds)) ? 0 : 1;
}
