// The Host of every loop on every queue.
#include <tick/browser_loop.hpp>
#include <tick/deque_queue.hpp>
#include <tick/intrusive_queue.hpp>
#include <tick/legacy_node_loop.hpp>
#include <tick/lock_free_queue.hpp>
#include <tick/node_loop.hpp>

#include "trace/host.hpp"

namespace tickbench::trace {
namespace {

struct Relay {
  void on_turn() const { listener->on_turn(); }
  void on_phase(tick::Phase phase) const { listener->on_phase(phase); }
  void on_job(tick::PromiseId job) const { listener->on_job(job); }

  LoopListener* listener = nullptr;
};

template <class L>
concept AnyLoop = std::derived_from<L, tick::PromiseFactory>;

template <class L>
concept NodeLike = requires(L& loop, Callback callback) {
  loop.next_tick(callback);
};

template <AnyLoop Loop>
Promise async_function(Loop& /*loop*/, AsyncBody body) {
  Pause pause = body({}, nullptr);
  while (!pause.returns) {
    Value value;
    std::exception_ptr error;
    try {
      if (pause.resolution.value) {
        value = co_await tick::plain(*pause.resolution.value);
      } else {
        value = co_await pause.resolution.promise;
      }
    } catch (...) {
      error = std::current_exception();
    }
    pause = body(value, error);
  }
  co_return pause.resolution;
}

template <AnyLoop Loop>
class LoopHost final : public Host {
 public:
  explicit LoopHost(LoopListener& listener) {
    loop_.observer().listener = &listener;
    loop_.on_uncaught_exception([&](std::exception_ptr e) { listener.on_uncaught(std::move(e)); });
    loop_.on_unhandled_rejection(
        [&](std::exception_ptr e) { listener.on_unhandled(std::move(e)); });
  }

  void run(const Callback& main) override { loop_.run(main); }
  void stop() override { loop_.stop(); }
  std::chrono::nanoseconds now() override { return loop_.clock().now(); }
  void advance(std::chrono::milliseconds time) override { loop_.clock().advance(time); }
  void retain(tick::TimerHandle timer) override { loop_.retain(timer); }
  bool pending(tick::TimerHandle timer) override { return loop_.pending(timer); }
  tick::PromiseFactory& promises() override { return loop_; }
  Promise call_async(AsyncBody body) override { return async_function(loop_, std::move(body)); }

  Handle schedule(Op op, Callback callback, double ms) override {
    const tick::Milliseconds delay = Loop::js_delay(ms);
    if (op == Op::set_timeout) return loop_.set_timeout(std::move(callback), delay);
    if (op == Op::set_interval) return loop_.set_interval(std::move(callback), delay);
    if (op != Op::queue_microtask) return schedule_own(op, std::move(callback));
    loop_.queue_microtask(std::move(callback));
    return {};
  }

  void apply(Op op, const Handle& handle) override {
    const auto* timer = std::get_if<tick::TimerHandle>(&handle);
    if constexpr (NodeLike<Loop>) {
      if (op == Op::refresh) {
        loop_.refresh(*timer);
      } else if (timer != nullptr) {
        clear_or_reference(op, *timer);
      } else {
        clear_or_reference(op, std::get<tick::ImmediateHandle>(handle));
      }
    } else if (op == Op::mutate) {
      loop_.mutate(std::get<tick::MutationHandle>(handle));
    } else if (timer != nullptr) {
      loop_.clear(*timer);
    } else {
      loop_.cancel_animation_frame(std::get<tick::FrameHandle>(handle));
    }
  }

 private:
  Handle schedule_own(Op op, Callback&& callback) requires NodeLike<Loop> {
    switch (op) {
      case Op::set_immediate:
        return loop_.set_immediate(std::move(callback));
      case Op::next_tick:
        loop_.next_tick(std::move(callback));
        return {};
      case Op::io:
        loop_.queue_io(std::move(callback));
        return {};
      default:
        loop_.queue_close(std::move(callback));
        return {};
    }
  }

  Handle schedule_own(Op op, Callback&& callback) {
    if (op == Op::observe) return loop_.observe_mutations(std::move(callback));
    if (op == Op::request_animation_frame)
      return loop_.request_animation_frame(std::move(callback));
    loop_.post_message(std::move(callback));
    return {};
  }

  void clear_or_reference(Op op, std::regular auto handle) {
    if (op == Op::clear) loop_.clear(handle);
    if (op == Op::ref) loop_.ref(handle);
    if (op == Op::unref) loop_.unref(handle);
  }

  Loop loop_;
};

template <tick::TaskQueue Queue>
std::unique_ptr<Host> host_on(LoopKind loop, LoopListener& listener) {
  using tick::LaneInbox, tick::VirtualClock;
  using Node = tick::NodeLoop<Queue, VirtualClock, tick::NodeDelay, LaneInbox, Relay>;
  using Legacy = tick::LegacyNodeLoop<Queue, VirtualClock, tick::LegacyNodeDelay, LaneInbox, Relay>;
  using Browser = tick::BrowserLoop<Queue, VirtualClock, tick::HtmlDelay, LaneInbox, Relay>;
  if (loop == LoopKind::node) return std::make_unique<LoopHost<Node>>(listener);
  if (loop == LoopKind::legacy) return std::make_unique<LoopHost<Legacy>>(listener);
  return std::make_unique<LoopHost<Browser>>(listener);
}

}  // namespace

std::unique_ptr<Host> make_host(LoopKind loop, QueueKind queue, LoopListener& listener) {
  switch (queue) {
    case QueueKind::ring:
      return host_on<tick::RingQueue>(loop, listener);
    case QueueKind::intrusive:
      return host_on<tick::IntrusiveQueue>(loop, listener);
    case QueueKind::lockfree:
      return host_on<tick::LockFreeQueue>(loop, listener);
    default:
      return host_on<tick::DequeQueue>(loop, listener);
  }
}

}  // namespace tickbench::trace
