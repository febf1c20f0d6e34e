// g++ 12 would destroy this closure's capture twice, so there it must be refused, unless the
// promise is named first as the message says. Wherever it compiles, it must run correctly.
#include <memory>

#include <tick/node_loop.hpp>

namespace {

tick::Promise<void> add_one(tick::NodeLoop<>& loop, const std::shared_ptr<int>& total) {
#ifdef INSIDE_THEN  // Refused by g++ 12: Name the promise first
  co_await loop.resolve(1).then([total](int step) { *total += step; }).then([] {});
#else
  auto next = loop.resolve(1).then([total](int step) { *total += step; }).then([] {});
  co_await next;
#endif
}

}  // namespace

int main() {
  const auto total = std::make_shared<int>(0);
  const std::shared_ptr<int> spare[]{total, total};
  tick::NodeLoop<> loop;
  add_one(loop, total);
  loop.run();
  return *total == 1 && total.use_count() == 3 ? 0 : 1;
}
