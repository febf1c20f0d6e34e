#include <readerwriterqueue.h>

#include "workloads/concurrent_subject.hpp"

namespace {

using tickbench::SmallTask;

struct Growing {
  static constexpr tickbench::Traits kTraits{.producers = 1};
  static constexpr std::size_t block = 4'096;

  bool try_push(const SmallTask& task) { return queue.enqueue(task); }
  bool try_pop(SmallTask& task) { return queue.try_dequeue(task); }

  moodycamel::ReaderWriterQueue<SmallTask, block> queue{block - 1};
};

}  // namespace

int main(int argc, char** argv) {
  tickbench::add_concurrent_queue<Growing>("readerwriterqueue");
  return tickbench::run_benchmarks(argc, argv);
}
