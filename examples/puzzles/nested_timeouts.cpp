// Zero timeouts inside each other. Node waits 1 ms each time. A browser waits 0 ms six times, and
// then 4 ms.
#include "on_loop.hpp"

using namespace std::chrono_literals;

void nest(auto& loop, int depth) {
  loop.set_timeout([&loop, depth] {
    std::printf("depth %d at %d ms\n", depth, static_cast<int>(loop.clock().now() / 1ms));
    if (depth < 8) nest(loop, depth + 1);
  });
}

int main(int argc, char** argv) {
  return on_loop(argc, argv, [](auto& loop) { nest(loop, 1); });
}
