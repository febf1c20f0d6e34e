// A Host made of a real loop.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>

#include "matrix.hpp"
#include "trace/host.hpp"

namespace tickbench::trace {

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
    if constexpr (requires { loop_.observer().listener; }) loop_.observer().listener = &listener;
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
    } else if (const auto* idle = std::get_if<tick::IdleHandle>(&handle)) {
      loop_.cancel_idle_callback(*idle);
    } else {
      loop_.cancel_animation_frame(std::get<tick::FrameHandle>(handle));
    }
  }

  void after_microtasks(Callback callback) override { loop_.after_microtasks(std::move(callback)); }

  tick::TimerHandle restart(tick::TimerHandle timer, Callback callback,
                            bool was_unreferenced) override {
    if constexpr (NodeLike<Loop>) {
      if (loop_.refresh(timer)) return timer;
      return loop_.revive(timer, std::move(callback), was_unreferenced);
    }
    return {};
  }

  tick::IdleHandle request_idle_callback(IdleCallback callback, double timeout_ms) override {
    if constexpr (!NodeLike<Loop>) {
      return loop_.request_idle_callback(std::move(callback), tick::Milliseconds(timeout_ms));
    }
    return {};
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

/// `Rest` are the loop's inbox, observer and policies.
template <tick::TaskQueue Queue, class... Rest>
std::unique_ptr<Host> host_on(LoopKind loop, LoopListener& listener) {
  static_assert(all_loops.size() == matrix::names(matrix::loops).size(), "in the same order, too");
  std::unique_ptr<Host> host;
  std::size_t position = 0;
  matrix::for_each(matrix::loops, [&]<class Variant>(std::string_view /*name*/) {
    using Loop = typename Variant::template With<Queue, tick::VirtualClock, Rest...>;
    if (all_loops.at(position++) == loop) host = std::make_unique<LoopHost<Loop>>(listener);
  });
  return host;
}

}  // namespace tickbench::trace
