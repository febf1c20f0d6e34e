// A coroutine outlives the closure that it came from, so a lambda's captures are refused. Closures
// and objects that are only a coroutine's arguments are not.
#include <tick/node_loop.hpp>

namespace {

using Loop = tick::NodeLoop<>;

tick::Promise<void> call_later(const std::invocable auto& callback, Loop& loop) {
  co_await loop.yield();
  callback();
}

struct Adder {
  tick::Promise<void> operator()(Loop& loop) const {
    co_await loop.yield();
    ++total;
  }
  int& total;
};

}  // namespace

int main() {
  Loop loop;
  int total = 0;
#ifdef BY_REFERENCE  // Refused: pass them as parameters
  [&](Loop& own) -> tick::Promise<void> { total += co_await own.resolve(1); }(loop);
#elif defined(BY_VALUE)  // Refused: pass them as parameters
  auto add = [step = 1](auto& own, int& sum) mutable -> tick::Promise<void> {
    co_await own.yield();
    sum += step;
  };
  add(loop, total);
#else
  [](Loop& own, int& sum) -> tick::Promise<void> { sum += co_await own.resolve(1); }(loop, total);
#endif
  const auto count = [&] { ++total; };
  call_later(count, loop);
  const Adder adder{total};
  adder(loop);
  loop.run();
  return total == 3 ? 0 : 1;
}
