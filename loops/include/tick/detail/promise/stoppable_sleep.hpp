// A sleep that a std::stop_token can end. Its timer's closure owns it.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <utility>

#include <tick/detail/io/cancellations.hpp>
#include <tick/detail/promise/time_limit.hpp>

namespace tick::detail {

template <HasTimeouts Loop>
class StoppableSleep final : Cancellable {
 public:
  StoppableSleep(Loop& loop, PromiseCore& core, Cancellations& cancellations, std::stop_token token)
      : loop_(loop), cancellations_(cancellations), token_(std::move(token)), result_(core) {}

  ~StoppableSleep() {
    on_stop_.reset();  // Waits for a request that is under way.
    if (token_.stop_requested()) cancellations_.forget(*this);
  }

  static Promise<void> start(Loop& loop, PromiseCore& core, Cancellations& cancellations,
                             Milliseconds delay, std::stop_token token) {
    stopped_error();  // Now, while it may still throw.
    std::unique_ptr<StoppableSleep, Destroy> owner(
        core.helpers.create<StoppableSleep>(loop, core, cancellations, std::move(token)));
    StoppableSleep& self = *owner;
    Promise<void> promise = self.result_.promise();
    self.timer_ = loop.set_timeout([sleep = std::move(owner)] { sleep->finish(); }, delay);
    if (self.token_.stop_requested()) {
      self.cancel();
    } else {
      self.on_stop_.emplace(self.token_, Request{self});
    }
    return promise;
  }

 private:
  struct Destroy {
    void operator()(StoppableSleep* sleep) const noexcept { Pool::destroy(sleep); }
  };

  struct Request {
    void operator()() const noexcept { sleep.cancellations_.request(sleep); }
    StoppableSleep& sleep;
  };

  void finish() noexcept {
    token_.stop_requested() ? result_.reject(stopped_error()) : result_.resolve();
  }

  void cancel() noexcept override {
    finish();
    loop_.clear(timer_);
  }

  Loop& loop_;
  Cancellations& cancellations_;
  std::stop_token token_;
  Resolver<void> result_;
  TimerHandle timer_;
  std::optional<std::stop_callback<Request>> on_stop_;
};

}  // namespace tick::detail
