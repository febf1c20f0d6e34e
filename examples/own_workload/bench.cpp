// A workload of one's own, on our loop and on libuv; and a concurrent queue as a subject.
#include <boost/lockfree/queue.hpp>
#include <peers/libuv.hpp>
#include <tick/node_loop.hpp>
#include <workloads/concurrent_subject.hpp>
#include <workloads/loop_subject.hpp>

using namespace tickbench;

struct TickThenImmediate {
  static constexpr auto about =
      describe("tick_then_immediate", Api::queue, WorkloadKind::throughput, Sizes::few_batches,
               rival::native, Tier::extra, "ns/pair", "A tick that sets an immediate");

  template <Defers<NextTick> S>
  requires Defers<S, Immediate>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    struct {
      TallyCheck check;
      S subject;
    } all;
    reserve_tasks(all.subject, 2 * std::size_t{count}, sizeof(NumberedTask<>));
    trial.time(count, [&] {
      for (std::uint64_t id = 0; id < count; ++id) {
        all.subject.next_tick([&all, id] {
          all.subject.set_immediate(NumberedTask<TallyCheck>{&all.check, id});
        });
      }
      all.subject.run();
      return all.check.finish(count);
    });
  }
};

struct MyQueue {
  static constexpr Traits kTraits{.bound = 1024};
  bool try_push(const SmallTask& task) { return queue.bounded_push(task); }
  bool try_pop(SmallTask& task) { return queue.pop(task); }
  boost::lockfree::queue<SmallTask> queue{kTraits.bound};
};

int main(int argc, char** argv) {
  add_workloads<LoopSubject<tick::NodeLoop<>>, TickThenImmediate>("tick.node.ring");
  add_workloads<Libuv<>, TickThenImmediate>("libuv");
  add_concurrent_queue<MyQueue>("my_queue");
  return run_benchmarks(argc, argv);
}
