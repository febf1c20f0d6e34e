#include <boost/lockfree/spsc_queue.hpp>
#include <boost/version.hpp>

#include "workloads/concurrent_subject.hpp"

namespace {

using tickbench::SmallTask;

template <std::uint32_t Bound>
struct Spsc {
  static constexpr tickbench::Traits kTraits{.producers = 1, .bound = Bound};

  bool try_push(const SmallTask& task) { return queue.push(task); }
  bool try_pop(SmallTask& task) { return queue.pop(task); }

  // It keeps one slot more, and a power of two is the cheapest to go round.
  boost::lockfree::spsc_queue<SmallTask, boost::lockfree::capacity<Bound - 1>> queue;
};

}  // namespace

int main(int argc, char** argv) {
  tickbench::add_context("version_boost", BOOST_LIB_VERSION);
  tickbench::add_concurrent_queue<Spsc>("boost.spsc");
  return tickbench::run_benchmarks(argc, argv);
}
