// Two timers that each queue a tick and a promise job. Current Node runs those between the timers,
// and Node 10 after both.
#include "on_loop.hpp"

int main(int argc, char** argv) {
  return on_loop(argc, argv, [](HasTicks auto& loop) {
    const auto tick_and_job = [&loop](const char* tick, const char* executor, const char* job) {
      loop.next_tick([tick] { std::puts(tick); });
      loop.promise([executor](const tick::Resolver<void>& resolver) {
            std::puts(executor);
            resolver.resolve();
          })
          .then([job] { std::puts(job); });
    };
    std::puts("1");
    loop.set_timeout([=] {
      std::puts("2");
      tick_and_job("3", "4", "5");
    });
    tick_and_job("6", "7", "8");
    loop.set_timeout([=] {
      std::puts("9");
      tick_and_job("10", "11", "12");
    });
  });
}
