#include <atomic_queue/atomic_queue.h>

#include "workloads/concurrent_subject.hpp"

namespace {

using tickbench::SmallTask;

template <std::uint32_t Bound>
struct Ring {
  // When it is full, a producer can take the slot of a stalled one, a lap ahead of its own posts.
  static constexpr tickbench::Traits kTraits{.bound = Bound, .unordered_posts = true};

  bool try_push(const SmallTask& task) { return queue.try_push(task); }
  bool try_pop(SmallTask& task) { return queue.try_pop(task); }

  atomic_queue::AtomicQueue2<SmallTask, Bound> queue;
};

}  // namespace

int main(int argc, char** argv) {
  tickbench::add_concurrent_queue<Ring>("atomic_queue");
  return tickbench::run_benchmarks(argc, argv);
}
