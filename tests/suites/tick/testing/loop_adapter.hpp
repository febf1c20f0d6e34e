// Puts the real loops behind AnyLoop.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tick/browser_loop.hpp>
#include <tick/intrusive_queue.hpp>
#include <tick/legacy_node_loop.hpp>
#include <tick/node_loop.hpp>
#include <tick/testing/any_loop.hpp>

namespace tick::testing {

template <std::derived_from<AnyLoop::Common> Loop>
class LoopAdapter final : public AnyLoop {
 public:
  explicit LoopAdapter(const LoopOptions& options) : loop_(options) {}

  static std::unique_ptr<AnyLoop> make(const LoopOptions& options) {
    return std::unique_ptr<AnyLoop>(new LoopAdapter(options));
  }

  Common& common() override { return loop_; }

  Ticket schedule(Way way, Task callback) override { return send(way, std::move(callback)); }
  Ticket schedule_copy(Way way, const std::function<void()>& callback) override {
    return send(way, callback);
  }
  Ticket set_timeout(Task callback, Milliseconds delay) override {
    return {.timer = loop_.set_timeout(std::move(callback), delay)};
  }
  Ticket set_interval(Task callback, Milliseconds delay) override {
    return {.timer = loop_.set_interval(std::move(callback), delay)};
  }
  Ticket set_plain_timeout(PlainCallback callback, Milliseconds delay) override {
    return {.timer = loop_.set_timeout(callback, delay)};
  }

  void clear(Ticket ticket) override {
    loop_.clear(ticket.timer);
    loop_.clear(std::conditional_t<is_node, ImmediateHandle, FrameHandle>{ticket.batched});
  }

  void retain(Ticket ticket) override { loop_.retain(ticket.timer); }
  bool pending(Ticket ticket) override { return loop_.pending(ticket.timer); }

  bool refresh(Ticket ticket) override {
    if constexpr (is_node) return loop_.refresh(ticket.timer);
    return false;
  }

  void set_referenced(Ticket ticket, bool wanted) override {
    if constexpr (is_node) {
      const ImmediateHandle immediate{ticket.batched};
      wanted ? loop_.ref(ticket.timer) : loop_.unref(ticket.timer);
      wanted ? loop_.ref(immediate) : loop_.unref(immediate);
    }
  }

  Promise<int> await(Promise<int> input, Task next) override {
    return await_on(loop_, std::move(input), std::move(next));
  }
  Promise<int> with_timeout(const Promise<int>& input, Milliseconds limit) override {
    return loop_.with_timeout(input, limit);
  }
  Promise<void> sleep(Milliseconds delay, std::stop_token stop) override {
    return loop_.sleep(delay, std::move(stop));
  }
  void after_microtasks(Task callback) override { loop_.after_microtasks(std::move(callback)); }
  void close(WatchHandle watch, Task callback) override { loop_.close(watch, std::move(callback)); }
  Remote remote(std::size_t capacity) override { return loop_.remote(capacity); }

  void run() override { loop_.run(); }
  void run(Task main) override { loop_.run(main); }
  bool run_once() override { return loop_.run_once(); }
  bool run_for(Milliseconds time) override { return loop_.run_for(time); }
  bool alive() override { return loop_.alive(); }
  std::optional<Instant> next_deadline() override { return loop_.next_deadline(); }
  void measure_load(bool wanted) override { loop_.measure_load(wanted); }
  Stats stats() override { return loop_.stats(); }
  void trim() override { loop_.trim(); }

  Instant now() override { return loop_.clock().now(); }

  void spend(Instant time) override {
    if constexpr (Loop::Clock::is_virtual) {
      loop_.clock().advance(time);
    } else {
      for (const Instant end = now() + time; now() < end;) continue;
    }
  }

 private:
  static constexpr bool is_node = requires(Loop & loop, Task task) {
    loop.next_tick(std::move(task));
  };

  static Promise<int> await_on(Loop& /*loop*/, Promise<int> input, Task next) {
    const int value = co_await std::move(input);
    next();
    co_return value;
  }

  template <Callback F>
  Ticket send(Way way, F&& callback) {
    if (way == Way::timeout) return {.timer = loop_.set_timeout(std::forward<F>(callback))};
    if (way == Way::microtask || (way == Way::tick && !is_node)) {
      loop_.queue_microtask(std::forward<F>(callback));
    } else if constexpr (is_node) {
      if (way == Way::tick) {
        loop_.next_tick(std::forward<F>(callback));
      } else if (way == Way::io) {
        loop_.queue_io(std::forward<F>(callback));
      } else if (way == Way::late) {
        loop_.queue_close(std::forward<F>(callback));
      } else {
        return {.batched = loop_.set_immediate(std::forward<F>(callback)).id};
      }
    } else if (way == Way::batched) {
      return {.batched = loop_.request_animation_frame(std::forward<F>(callback)).id};
    } else if (way == Way::late) {
      loop_.request_idle_callback(std::forward<F>(callback));
    } else {
      loop_.queue_task(way == Way::io ? TaskSource::networking : TaskSource::message,
                       std::forward<F>(callback));
    }
    return {};
  }

  Loop loop_;
};

template <TaskQueue Queue>
inline constexpr LoopTraits traits_on{.is_default = std::same_as<Queue, RingQueue>,
                                      .reuses_memory = std::derived_from<Queue, RingQueue> ||
                                                       std::derived_from<Queue, IntrusiveQueue>,
                                      .keeps_last_block = std::derived_from<Queue, RingQueue>};

template <std::derived_from<AnyLoop::Common> Loop>
LoopMaker maker_of(const std::string& name, Variant variant, LoopTraits traits) {
  return {.name = name, .variant = variant, .make = &LoopAdapter<Loop>::make, .traits = traits};
}

template <TaskQueue Queue, LoopClock Clock = VirtualClock>
std::vector<LoopMaker> loops_on(const std::string& queue) {
  constexpr LoopTraits traits = traits_on<Queue>;
  return {maker_of<NodeLoop<Queue, Clock>>("node_" + queue, Variant::node, traits),
          maker_of<LegacyNodeLoop<Queue, Clock>>("legacy_" + queue, Variant::legacy, traits),
          maker_of<BrowserLoop<Queue, Clock>>("browser_" + queue, Variant::browser, traits)};
}

}  // namespace tick::testing
