#include <blockingconcurrentqueue.h>

#include <array>
#include <new>
#include <span>
#include <thread>
#include <type_traits>

#include "peers/flood_pause.hpp"
#include "peers/small_task.hpp"
#include "workloads/suite.hpp"

namespace tickbench {
namespace {

/// No loop, only a queue: a token for each producer, and a consumer that takes batches.
template <bool Sleeps>
class Moodycamel {
  struct LargeBlocks : moodycamel::ConcurrentQueueDefaultTraits {
    static constexpr std::size_t BLOCK_SIZE = 256;
    static constexpr int MAX_SEMA_SPINS = 70'000;  // About 20 µs, as long as our loops stay awake.
  };
  using Queue =
      std::conditional_t<Sleeps, moodycamel::BlockingConcurrentQueue<SmallTask, LargeBlocks>,
                         moodycamel::ConcurrentQueue<SmallTask, LargeBlocks>>;

 public:
  static constexpr Traits kTraits{.never_sleeps = !Sleeps};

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
      std::size_t count = 0;
      if constexpr (Sleeps) {
        count = queue_.wait_dequeue_bulk(token_, batch.begin(), batch.size());
      } else {
        count = queue_.try_dequeue_bulk(token_, batch.begin(), batch.size());
        if (count == 0) std::this_thread::yield();
      }
      for (const SmallTask& task : std::span(batch).first(count)) task();
      if (count < batch.size()) pause_.after_taking(count);
    }
  }
  void expect_flood() { pause_.turn_on(); }
  void stop() { running_ = false; }

 private:
  Queue queue_;
  alignas(64) moodycamel::ConsumerToken token_{queue_};
  bool running_ = false;
  FloodPause pause_;
};

}  // namespace
}  // namespace tickbench

int main(int argc, char** argv) {
  using namespace tickbench;
  add_peer<Moodycamel<true>>("moodycamel");
  add_peer<Moodycamel<false>>("moodycamel.spinning");
  return run_benchmarks(argc, argv);
}
