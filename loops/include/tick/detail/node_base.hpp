// What the two Node loops share: ticks, the checkpoint, immediates, and the hook, poll and close
// phases. Rule names such as N1 are those of docs/ordering.md.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <tick/detail/basic_loop.hpp>
#include <tick/detail/batches.hpp>
#include <tick/detail/callback_set.hpp>

namespace tick::detail {

template <class Variant, Parts P>
class NodeBase : public BasicLoop<Variant, P> {
  using Base = BasicLoop<Variant, P>;

 public:
  using Base::clear;

  template <Callback F>
  [[gnu::always_inline]] void next_tick(F&& callback) {
    this->check_thread();
    ticks_.push(std::forward<F>(callback));
  }

  template <Callback F>
  [[gnu::always_inline]] ImmediateHandle set_immediate(F&& callback) {
    this->check_thread();
    return {immediates_.push(std::forward<F>(callback))};
  }

  /// Starts the timer's delay again (N9), unless it is cleared, or spent and not retained.
  [[gnu::always_inline]] void refresh(TimerHandle handle) { this->restart(handle); }

  /// The closure is destroyed by the next check phase, or when run() returns.
  void clear(ImmediateHandle handle) {
    this->check_thread();
    immediates_.clear(handle.id);
  }
  void ref(ImmediateHandle handle) {
    this->check_thread();
    immediates_.set_referenced(handle.id, true);
  }
  void unref(ImmediateHandle handle) {
    this->check_thread();
    immediates_.set_referenced(handle.id, false);
  }

  /// Runs `callback` in the next poll phase, as if some I/O had just finished.
  template <Callback F>
  void queue_io(F&& callback) {
    this->check_thread();
    io_.push(std::forward<F>(callback));
  }

  /// Runs `callback` in the next close phase, which goes newest first.
  template <Callback F>
  void queue_close(F&& callback) {
    this->check_thread();
    Task task(std::forward<F>(callback));
    closing_.push_back(std::move(task));
  }

  /// Runs `callback` once a turn, before the prepare hooks. The loop neither sleeps nor ends while
  /// it has an idle hook.
  template <Callback F>
  HookHandle on_idle(F&& callback) {
    return add_hook(idle_hooks_, std::forward<F>(callback));
  }

  /// Runs `callback` once a turn, just before the poll. It does not keep the loop alive.
  template <Callback F>
  HookHandle on_prepare(F&& callback) {
    return add_hook(prepare_hooks_, std::forward<F>(callback));
  }

  void clear(HookHandle handle) noexcept {
    this->check_thread();
    idle_hooks_.remove(handle.id);
    prepare_hooks_.remove(handle.id);
  }

 protected:
  friend Base;
  friend TimerCalls<Variant, P>;
  using typename Base::Entry;
  using typename Base::StallTimer;

  static constexpr bool refreshes_timers = true;
  static constexpr bool checkpoints_after_throw = false;  // N11

  explicit NodeBase(const LoopOptions& options) : Base(options) {}

  // N6
  [[gnu::always_inline]] bool has_ready_work() const noexcept {
    return usually(immediates_.has_referenced()) || io_.holds_tasks() || !closing_.empty() ||
           !idle_hooks_.empty();
  }
  bool has_future_work() const noexcept {
    return this->timers_.has_referenced() || this->reactor_.active();
  }

  /// N1. Returns false if a throw cut it short.
  [[gnu::always_inline]] bool checkpoint() { return !needs_checkpoint() || drain(); }
  [[gnu::always_inline]] bool needs_checkpoint() const noexcept {
    return !(usually(ticks_.empty()) && this->microtasks_idle());
  }

  void after_uncaught() {
    immediates_.push([] {});
  }  // N11

  [[gnu::always_inline]] void run_hooks() {
    if (rarely(has_hooks() || this->interrupted_ == Phase::hooks)) {
      call_hooks();
    }
  }

  /// N3. `sleep_until` says how long the loop may wait for its timers.
  template <std::invocable Deadline, std::invocable AfterWait>
  [[gnu::always_inline]] void poll(Deadline sleep_until, AfterWait after_wait) {
    const Entry entry = this->enter(Phase::poll);
    if (entry == Entry::skip) return;
    if (entry == Entry::fresh) {
      io_.start_batch();
      this->wait_for_events(has_ready_work() || !has_future_work() ? no_wait : sleep_until());
      after_wait();
    }
    if (rarely(io_.holds_tasks())) run_io_callbacks();
    this->deliver_events();
  }

  /// N4. Returns whether there is a batch to run.
  [[gnu::always_inline]] bool enter_check() {
    const Entry entry = this->enter(Phase::check);
    if (entry == Entry::fresh) immediates_.start_batch();
    return entry != Entry::skip && immediates_.has_next();
  }

  /// After a check phase: begins the next turn if every phase up to its check would be empty.
  [[gnu::always_inline]] bool skip_to_next_check() {
    if (!this->may_skip_poll() || !this->variant().timers_idle()) return false;
    if (!immediates_.has_referenced() || rarely(io_.holds_tasks())) return false;
    if (rarely(!closing_.empty()) || rarely(has_hooks())) return false;
    ++this->turns_;
    return true;
  }

  [[gnu::always_inline]] bool run_next_immediates() {
    return this->guarded([&] { immediates_.run_next(); });
  }

  /// N5
  template <std::invocable AtStart>
  [[gnu::always_inline]] void run_close_callbacks(AtStart at_start) {
    const Entry entry = this->enter(Phase::close);
    if (entry == Entry::skip) return;
    if (entry == Entry::fresh) {
      at_start();
      if (usually(closing_.empty())) return;
      closing_batch_.swap(closing_);
    }
    run_closing_batch();
  }

  [[gnu::always_inline]] void start_timer(SlotIndex timer, std::uint32_t delay,
                                          Instant now) noexcept {
    this->variant().insert(timer, delay, cached_ = now);
  }

  /// Never 0, or a timer that sets itself again could hold the phase.
  static Instant span(std::uint32_t delay) { return std::max(from_ms(delay), Instant{1}); }

  /// Node's "at least 1 ms" is one step of its clock.
  static Instant shortest_wait() {
    return std::min(P::Clock::resolution, span(P::Delay::apply(0, 0)));
  }

  template <Callback F>
  void queue_yield(F&& callback) {
    set_immediate(std::forward<F>(callback));
  }

  void for_each_queue(auto visit) {
    visit(ticks_);
    visit(immediates_);
    visit(io_);
    visit(closing_);
    visit(closing_batch_);
  }

  bool drop_cleared() { return immediates_.drop_cleared(); }

  bool drop_hooks() noexcept {
    const bool had_idle = idle_hooks_.drop_all();
    return prepare_hooks_.drop_all() || had_idle;
  }

  void count(Stats& stats) const {
    stats.ticks = ticks_.size();
    stats.tasks = immediates_.size() + io_.size() + closing_.size() + closing_batch_.size();
  }

  struct NextImmediateMayFollow {
    [[gnu::always_inline]] bool operator()() const {
      return !Variant::checkpoints_between_immediates || !loop->needs_checkpoint();
    }
    NodeBase* loop;
  };
  Batches<typename P::Queue, NextImmediateMayFollow> immediates_{{this}};
  Instant cached_{};  // N10

 private:
  /// Close callbacks run newest first, which no FIFO can do.
  struct TaskStack : std::vector<Task> {
    bool drop_all() { return !std::exchange(*this, {}).empty(); }
    std::size_t spare_bytes() const noexcept { return empty() ? capacity() * sizeof(Task) : 0; }
    void trim() {
      if (empty()) *this = {};
    }
  };

  /// How far the hooks have been called, for the run that goes on after a throw.
  struct HookPass {
    CallbackSet* hooks;
    std::uint64_t id;
    std::uint64_t last;
  };

  bool has_hooks() const noexcept { return !idle_hooks_.empty() || !prepare_hooks_.empty(); }

  static Task pop(TaskStack& stack) {
    Task task = std::move(stack.back());
    stack.pop_back();
    return task;
  }

  [[gnu::noinline]] void run_closing_batch() {
    while (!closing_batch_.empty()) this->run_task([&] { pop(closing_batch_)(); });
  }

  [[gnu::noinline]] void run_io_callbacks() {
    while (io_.has_next()) this->run_task([&] { io_.run_next(); });
  }

  [[gnu::noinline]] bool drain() {
    StallTimer stall;
    do {
      // An exception that left run() from a microtask must not let ticks jump ahead of the rest.
      while (!in_microtasks_ && !ticks_.empty()) {
        this->watch_for_stall(stall);
        if (!this->guarded([&] { ticks_.run(Base::round_size); })) return false;
      }
      {
        const AtExit note_rest([this] { in_microtasks_ = this->has_microtasks(); });
        this->run_microtasks(stall);
      }
      if (ticks_.empty() && !this->core().idle()) report_rejections();
    } while (needs_checkpoint());
    return true;
  }

  [[gnu::noinline]] void report_rejections() {
    PromiseCore& core = this->core();
    for (const State* last = core.rejections.last(); last != nullptr;) {
      if (core.rejections.first() == last) last = nullptr;
      if (const std::exception_ptr error = core.pop_rejection()) {
        this->guarded([&] { this->hand_to_rejection_handler(error); });
      }
    }
  }

  template <Callback F>
  HookHandle add_hook(CallbackSet& hooks, F&& callback) {
    this->check_thread();
    const HookHandle handle{++last_hook_};
    hooks.add(handle.id, std::forward<F>(callback));
    return handle;
  }

  [[gnu::noinline]] void call_hooks() {
    const Entry entry = this->enter(Phase::hooks);
    if (entry == Entry::skip) return;
    if (entry == Entry::fresh) hook_pass_ = {&idle_hooks_, 0, last_hook_};
    for (HookPass& pass = hook_pass_;; pass = {&prepare_hooks_, 0, last_hook_}) {
      while ((pass.id = pass.hooks->after(pass.id)) != 0 && pass.id <= pass.last) {
        this->run_task([&] { pass.hooks->call(pass.id); });
      }
      if (pass.hooks == &prepare_hooks_) return;
    }
  }

  typename P::Queue ticks_;
  Batches<typename P::Queue> io_;
  TaskStack closing_;
  TaskStack closing_batch_;
  CallbackSet idle_hooks_;
  CallbackSet prepare_hooks_;
  std::uint64_t last_hook_ = first_id();
  HookPass hook_pass_{};
  bool in_microtasks_ = false;
};

}  // namespace tick::detail
