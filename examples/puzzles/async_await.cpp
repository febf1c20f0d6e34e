// An await against a chain of then. Awaiting a promise takes one job, but three on Node 10.
#include "on_loop.hpp"

tick::Promise<void> inner(std::derived_from<tick::PromiseFactory> auto& /*loop*/) {
  std::puts("inner");
  co_return;
}

tick::Promise<void> outer(std::derived_from<tick::PromiseFactory> auto& loop) {
  std::puts("outer start");
  co_await inner(loop);
  std::puts("outer end");
}

int main(int argc, char** argv) {
  return on_loop(argc, argv, [](auto& loop) {
    std::puts("script start");
    loop.set_timeout([] { std::puts("timeout"); });
    outer(loop);
    loop.promise([](const tick::Resolver<void>& resolver) {
          std::puts("executor");
          resolver.resolve();
        })
        .then([] { std::puts("then 1"); })
        .then([] { std::puts("then 2"); });
    std::puts("script end");
  });
}
