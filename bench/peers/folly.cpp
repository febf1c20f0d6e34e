#include <folly/futures/Future.h>
#include <folly/io/async/EventBase.h>
#include <folly/io/async/EventHandler.h>
#include <folly/io/async/HHWheelTimer.h>

#include <deque>
#include <map>
#include <memory>
#include <utility>

#include "peers/slots.hpp"
#include "peers/small_task.hpp"
#include "peers/socket_reader.hpp"
#include "workloads/suite.hpp"

namespace tickbench {
namespace {

/// An EventBase that keeps no statistics, with caller-owned callbacks and no RequestContext.
class Folly {
  struct Task;
  using Future = folly::Future<std::uint32_t>;

 public:
  static constexpr Traits kTraits{.unordered_timers = true};

  void run() {
    if (has_remotes_) {
      base_.loopForever();
    } else {
      base_.loop();
    }
  }
  void turn() { base_.loopOnce(EVLOOP_NONBLOCK); }
  void stop() { base_.terminateLoopSoon(); }

  void reserve_tasks(std::size_t count, std::size_t bytes) {
    tasks_.reserve(count, bytes, [](Task*) {});
  }
  [[gnu::always_inline]] void next_tick(auto&& task) {
    base_.runInLoop(store(std::forward<decltype(task)>(task)), true, nullptr);
  }
  [[gnu::always_inline]] void queue_microtask(auto task) { next_tick(task); }
  [[gnu::always_inline]] Task* set_immediate(auto task) {
    Task* callback = store(task);
    base_.runInLoop(callback, false, nullptr);
    return callback;
  }
  static void clear(Task* callback) { callback->cancelLoopCallback(); }

  // Without an executor, a continuation would run inline.
  Future resolved(std::uint32_t value) { return folly::makeFuture(value).via(&jobs_); }
  static Future then(Future future, auto link) { return std::move(future).thenValue(link); }
  static void detach(Future /*chain*/) {}

  void reserve_timers(std::size_t count) { timers_ = std::make_unique<Timer[]>(count); }
  [[gnu::always_inline]] void start_timer(std::size_t number, auto task, Milliseconds delay) {
    timers_[number].task = SmallTask(task);
    restart_timer(number, delay);
  }
  // The wheel has no intervals. Each is set again before its task, which may stop it.
  void start_interval(std::size_t number, auto task, Milliseconds period) {
    const auto& interval = intervals_.insert_or_assign(number, Interval{SmallTask(task), period});
    const auto repeat = [this, entry = &*interval.first] {
      restart_timer(entry->first, entry->second.period);
      entry->second.task();
    };
    start_timer(number, repeat, period);
  }
  [[gnu::always_inline]] void restart_timer(std::size_t number, Milliseconds delay) {
    wheel_.scheduleTimeout(&timers_[number], delay);
  }
  [[gnu::always_inline]] void stop_timer(std::size_t number) { timers_[number].cancelTimeout(); }

  void on_data(int socket, auto on_bytes) {
    readers_.emplace_back(base_, SocketReader<bool>{socket, on_bytes});
  }

  struct Remote {
    folly::EventBase* base;
    void post(auto task) { base->runInEventBaseThreadAlwaysEnqueue(nullptr, task); }
  };
  Remote remote() {
    has_remotes_ = true;
    base_.setMaxReadAtOnce(0);
    return {&base_};
  }

 private:
  struct Task final : folly::EventBase::LoopCallback {
    void runLoopCallback() noexcept override { call(this); }
    void (*call)(Task*);
  };

  struct Timer final : folly::HHWheelTimer::Callback {
    void timeoutExpired() noexcept override { task(); }
    void callbackCanceled() noexcept override {}
    SmallTask task;
  };

  struct Interval {
    SmallTask task;
    Milliseconds period;
  };

  struct Reader final : folly::EventHandler {
    Reader(folly::EventBase& base, SocketReader<bool> socket)
        : EventHandler(&base, folly::NetworkSocket::fromFd(socket.socket)),
          reader(std::move(socket)) {
      registerHandler(READ | PERSIST);
    }
    void handlerReady(std::uint16_t /*events*/) noexcept override {
      SocketReader<bool>::read(&reader);
    }
    SocketReader<bool> reader;
  };

  /// Runs jobs in this turn; the EventBase as an executor would take a turn for each.
  struct Jobs final : folly::Executor {
    explicit Jobs(folly::EventBase& owner) : base(owner) {}
    void add(folly::Func job) override { base.runInLoop(std::move(job), true); }
    folly::EventBase& base;
  };

  template <class F>
  [[gnu::always_inline]] Task* store(F&& task) {
    Task* callback = tasks_.store(std::forward<F>(task));
    callback->call = Slots<Task>::run_and_destroy<F>;
    return callback;
  }

  // The base runs or cancels what is left as it is destroyed, so these outlive it.
  Slots<Task> tasks_;
  std::unique_ptr<Timer[]> timers_;
  std::map<std::size_t, Interval> intervals_;
  folly::EventBase base_{
      folly::EventBase::Options().setSkipTimeMeasurement(true).setTimerTickInterval(
          Milliseconds(1))};
  folly::HHWheelTimer& wheel_ = base_.timer();
  Jobs jobs_{base_};
  std::deque<Reader> readers_;
  bool has_remotes_ = false;
};

}  // namespace
}  // namespace tickbench

int main(int argc, char** argv) {
  using namespace tickbench;
  add_context("version_folly", TICKBENCH_FOLLY_VERSION);
  add_if<Folly>("folly", [](const Descriptor& workload) {
    // Our map of intervals would be timed, and a base that is destroyed runs a background for ever.
    return workload.rivals.native && workload.name != workloads::TimerInterval::about.name &&
           workload.name != workloads::InputLatencyImmediates::about.name;
  });
  add_workloads<Folly, workloads::ThenSingle, workloads::ThenChain>("folly");
  return run_benchmarks(argc, argv);
}
