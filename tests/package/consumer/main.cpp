#include <chrono>
#include <cstdio>

#include <tick/node_loop.hpp>

tick::Promise<int> answer(tick::NodeLoop<>& loop) {
  co_await loop.sleep(std::chrono::milliseconds(1));
  co_return 42;
}

int main() {
  tick::NodeLoop<> loop;
  answer(loop).then([](int value) { std::printf("%d\n", value); });
  loop.run();
}
