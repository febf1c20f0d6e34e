#include <concurrentqueue/blockingconcurrentqueue.h>

#include <array>
#include <new>
#include <span>

#include "peers/small_task.hpp"
#include "workloads/suite.hpp"

namespace tickbench {
namespace {

/// No loop, only a blocking queue: a token for each producer, and a consumer that takes batches.
class Moodycamel {
  struct LargeBlocks : moodycamel::ConcurrentQueueDefaultTraits {
    static constexpr std::size_t BLOCK_SIZE = 256;
  };
  using Queue = moodycamel::BlockingConcurrentQueue<SmallTask, LargeBlocks>;

 public:
  struct Remote {
    Queue* queue;
    moodycamel::ProducerToken token;

    void post(auto task) {
      if (!queue->enqueue(token, SmallTask(task))) throw std::bad_alloc();
    }
  };

  Remote remote() { return {&queue_, moodycamel::ProducerToken(queue_)}; }

  void run() {
    std::array<SmallTask, LargeBlocks::BLOCK_SIZE> batch;
    for (running_ = true; running_;) {
      const std::size_t count = queue_.wait_dequeue_bulk(token_, batch.begin(), batch.size());
      for (const SmallTask& task : std::span(batch).first(count)) task();
    }
  }
  void stop() { running_ = false; }

 private:
  Queue queue_;
  alignas(64) moodycamel::ConsumerToken token_{queue_};
  bool running_ = false;
};

}  // namespace
}  // namespace tickbench

int main(int argc, char** argv) {
  tickbench::add_subject<tickbench::Moodycamel>("moodycamel");
  return tickbench::run_benchmarks(argc, argv);
}
