#include <tbb/concurrent_queue.h>
#include <tbb/version.h>

#include "workloads/concurrent_subject.hpp"

namespace {

using tickbench::SmallTask;

struct Tbb {
  bool try_push(const SmallTask& task) {
    queue.push(task);
    return true;
  }
  bool try_pop(SmallTask& task) { return queue.try_pop(task); }

  tbb::concurrent_queue<SmallTask> queue;
};

}  // namespace

int main(int argc, char** argv) {
  tickbench::add_context("version_tbb", TBB_runtime_version());
  tickbench::add_concurrent_queue<Tbb>("tbb");
  return tickbench::run_benchmarks(argc, argv);
}
