// From main, a zero timeout beats an immediate once 1 ms has passed. From an I/O callback the
// immediate always wins, because the check phase comes next.
#include "on_loop.hpp"

using namespace std::chrono_literals;

int main(int argc, char** argv) {
  return on_loop(argc, argv, [](HasTicks auto& loop) {
    loop.set_timeout([] { std::puts("timeout from main"); });
    loop.set_immediate([] { std::puts("immediate from main"); });
    loop.queue_io([&loop] {
      loop.set_timeout([] { std::puts("timeout from io"); });
      loop.set_immediate([] { std::puts("immediate from io"); });
      loop.clock().advance(1ms);
    });
    loop.clock().advance(1ms);
  });
}
