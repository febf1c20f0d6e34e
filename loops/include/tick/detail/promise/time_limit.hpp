// A promise racing a timeout. Its job and its timer each hold a share, and the first ends the
// other.
#pragma once

#include <exception>
#include <utility>

#include <tick/delay.hpp>
#include <tick/detail/promise/entrant.hpp>
#include <tick/detail/promise/shared_errors.hpp>
#include <tick/handles.hpp>
#include <tick/resolver.hpp>

namespace tick::detail {

template <class L>
concept HasTimeouts = requires(L& loop, void (*callback)(), Milliseconds delay) {
  loop.clear(loop.set_timeout(callback, delay));
};

template <PromiseValue T, HasTimeouts Loop>
class TimeLimit : Entrant {
 public:
  TimeLimit(Loop& loop, PromiseCore& core) : Entrant(&racing), loop_(loop), result_(core) {}

  static Promise<T> start(Loop& loop, PromiseCore& core, State& input, Milliseconds limit) {
    require_same_loop(core, input);
    timed_out_error();  // Now, while it may still throw.
    TimeLimit& self = *core.helpers.create<TimeLimit>(loop, core);
    Alarm alarm(&self);  // Before the limit is converted, which may throw.
    self.timer_ = loop.set_timeout(std::move(alarm), limit);
    ++self.refs;
    self.enter(core, input);
    return self.result_.promise();
  }

 private:
  class Alarm {
   public:
    explicit Alarm(TimeLimit* limit) noexcept : limit_(limit) { ++limit->refs; }
    Alarm(Alarm&& other) noexcept : limit_(std::exchange(other.limit_, nullptr)) {}
    ~Alarm() {
      if (limit_ != nullptr) limit_->release();
    }

    // An input that has settled wins, though its job is still queued.
    void operator()() const {
      if (limit_->withdraw()) --limit_->refs;
      const State* input = limit_->source;
      if (input == nullptr || input->status == PromiseStatus::abandoned) {
        limit_->result_.reject(timed_out_error());
      }
    }

   private:
    TimeLimit* limit_;
  };

  static void run(PromiseCore& /*core*/, State& job) {
    auto& self = static_cast<TimeLimit&>(job);
    auto& input = static_cast<Valued<T>&>(*std::exchange(self.source, nullptr));
    if (input.status != PromiseStatus::abandoned) {
      try {
        pass_on(input, self.result_);
      } catch (...) {
        self.result_.reject(std::current_exception());
      }
      self.loop_.clear(self.timer_);
    }
    PromiseCore::release(input);
    self.release();
  }

  void release() noexcept {
    if (--refs == 0) Pool::destroy(this);
  }

  static constexpr StateKind racing{&run, nullptr};

  Loop& loop_;
  Resolver<T> result_;
  TimerHandle timer_;
};

}  // namespace tick::detail
