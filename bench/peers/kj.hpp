#pragma once

#include <capnp/common.h>
#include <kj/async-unix.h>
#include <kj/async.h>
#include <kj/timer.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "peers/slots.hpp"
#include "peers/small_task.hpp"
#include "peers/socket_reader.hpp"
#include "workloads/subject.hpp"

namespace tickbench {

/// KJ, on the events behind its promises, which cost no allocation. It looks for I/O only when no
/// event is left, so it has no immediate.
template <bool FreshClock = true>
class Kj {
  using Promise = kj::Promise<std::uint32_t>;

 public:
  static constexpr Traits kTraits{.cached_clock = !FreshClock};

  ~Kj() noexcept = default;  // Those of its members may throw.

  void run() {
    stopped_ = false;
    loop_.run();
    while (!stopped_ && (live_timers_ != 0 || !readers_.empty())) {
      port_.wait();
      loop_.run();
    }
    chains_.clear();
    kept_.clear();
  }
  void turn() {
    port_.poll();
    loop_.run();
  }
  void stop() { stopped_ = true; }

  void reserve_tasks(std::size_t count, std::size_t bytes) {
    tasks_.reserve(count, bytes, [](Task*) {});
  }
  template <class F>
  [[gnu::always_inline]] void next_tick(F&& task) {
    Task* event = tasks_.store(std::forward<F>(task));
    event->call = Slots<Task>::template run_and_destroy<F>;
    event->armBreadthFirst();
  }
  [[gnu::always_inline]] void queue_microtask(auto task) { next_tick(task); }

  // Left lazy, a chain would be fused into one event.
  static Promise resolved(std::uint32_t value) { return value; }
  static Promise then(Promise promise, auto link) {
    return promise.then(std::move(link)).eagerlyEvaluate(nullptr);
  }
  void detach(Promise chain) { chains_.push_back(std::move(chain)); }

  void within(Milliseconds limit, auto task) {
    auto pair = kj::newPromiseAndFulfiller<void>();
    kept_.push_back(port_.getTimer()
                        .timeoutAt(deadline(limit), std::move(pair.promise))
                        .then(std::move(task))
                        .eagerlyEvaluate(nullptr));
    pair.fulfiller->fulfill();
  }
  void sleep_and_cancel(Milliseconds delay, auto task) {
    kj::Canceler canceler;
    kept_.push_back(canceler.wrap(port_.getTimer().atTime(deadline(delay)))
                        .eagerlyEvaluate([task](kj::Exception&&) { task(); }));
    canceler.cancel(cancelled_);
  }

  void reserve_timers(std::size_t count) { timers_ = std::make_unique<Timer[]>(count); }
  [[gnu::always_inline]] void start_timer(std::size_t number, auto task, Milliseconds delay) {
    timers_[number].task = SmallTask(task);
    restart_timer(number, delay);
  }
  [[gnu::always_inline]] void restart_timer(std::size_t number, Milliseconds delay) {
    stop_timer(number);
    timers_[number].live = &live_timers_;
    ++live_timers_;
    timers_[number].follow(port_.getTimer().atTime(deadline(delay)));
  }
  [[gnu::always_inline]] void stop_timer(std::size_t number) { timers_[number].stop(); }

  void on_data(int socket, auto on_bytes) {
    readers_.emplace_back(port_, SocketReader<bool>{socket, on_bytes});
  }

 private:
  struct Event : kj::_::Event {
#if CAPNP_VERSION >= 10000
    Event() : kj::_::Event(kj::SourceLocation()) {}
#endif
    void traceEvent(kj::_::TraceBuilder& /*builder*/) override {}
  };
  using Fired = kj::Maybe<kj::Own<kj::_::Event>>;

  struct Task final : Event {
    Fired fire() override {
      call(this);
      return {};
    }
    void (*call)(Task*);
  };

  /// Fires when a promise is ready.
  struct Follower : Event {
    void follow(kj::Promise<void> awaited) {
      promise = std::move(awaited);
      kj::_::PromiseNode::from(promise).onReady(this);
    }
    kj::Promise<void> promise = nullptr;
  };

  struct Timer final : Follower {
    void stop() {
      if (live == nullptr) return;
      --*std::exchange(live, nullptr);
      this->promise = nullptr;
      this->disarm();
    }
    Fired fire() override {
      stop();
      task();
      return {};
    }
    SmallTask task;
    std::size_t* live = nullptr;
  };

  struct Reader final : Follower {
    Reader(kj::UnixEventPort& port, SocketReader<bool> socket)
        : reader(std::move(socket)), observer(port, reader.socket, Observer::OBSERVE_READ) {
      this->follow(observer.whenBecomesReadable());
    }
    Fired fire() override {
      this->follow(observer.whenBecomesReadable());
      SocketReader<bool>::read(&reader);
      return {};
    }
    using Observer = kj::UnixEventPort::FdObserver;
    SocketReader<bool> reader;
    Observer observer;
  };

  kj::TimePoint deadline(Milliseconds delay) {
    const kj::TimePoint now = FreshClock ? clock_.now() : port_.getTimer().now();
    return now + delay.count() * kj::MILLISECONDS;
  }

  const kj::MonotonicClock& clock_ = kj::systemPreciseMonotonicClock();
  kj::UnixEventPort port_;
  kj::EventLoop loop_{port_};
  kj::WaitScope scope_{loop_};
  const kj::Exception cancelled_{kj::Exception::Type::DISCONNECTED, "", 0};
  bool stopped_ = false;
  std::size_t live_timers_ = 0;
  Slots<Task> tasks_;
  std::unique_ptr<Timer[]> timers_;
  std::deque<Reader> readers_;
  std::vector<Promise> chains_;
  std::vector<kj::Promise<void>> kept_;
};

}  // namespace tickbench
