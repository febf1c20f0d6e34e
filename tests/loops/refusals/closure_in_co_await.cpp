// g++ 12 would destroy these shares twice, so there each must be refused, unless it is named first
// as the message says. Wherever it compiles, it must run correctly.
#include <memory>
#include <vector>

#include <tick/node_loop.hpp>

namespace {

struct Reply {
  std::shared_ptr<int> total;
};

tick::Promise<void> add_one([[maybe_unused]] tick::NodeLoop<>& loop,
                            const std::shared_ptr<int>& total) {
#ifdef INSIDE_THEN  // Refused by g++ 12: Name the promise first
  co_await loop.resolve(1).then([total](int step) { *total += step; }).then([] {});
#elif defined(THROUGH_RESOLVE)       // Refused by g++ 12: Name the promise first
  co_await loop.resolve(loop.resolve().then([total] { ++*total; }));
#elif defined(THROUGH_A_VECTOR)      // Refused by g++ 12: Name the promise first
  co_await loop.all(std::vector<tick::Promise<void> >(1, loop.offload([total] { ++*total; })));
#elif defined(AGGREGATE_TO_RESOLVE)  // Refused by g++ 12: Name the promise first
  ++*(co_await loop.resolve(Reply{total})).total;
#elif defined(AGGREGATE_TO_PLAIN)    // Refused by g++ 12: Name the value first
  ++*(co_await tick::plain(Reply{total})).total;
#else
  const std::vector replies{loop.resolve(Reply{total}), loop.resolve(Reply{total})};
  auto next = loop.all(replies).then([total] { ++*total; }).then([] {});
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
