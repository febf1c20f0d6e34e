#include <tick/detail/core/core.hpp>

#include <stdexcept>

namespace tick::detail {

void Errors::report_uncaught() {
  const auto handler = on_uncaught;
  if (!handler) throw;
  (*handler)(std::current_exception());
  if (after_uncaught) after_uncaught();
}

void Errors::report_unhandled(std::exception_ptr error) const {
  const auto handler = on_unhandled;
  if (!handler) std::rethrow_exception(std::move(error));
  (*handler)(std::move(error));
}

bool Errors::drop_all() noexcept {
  const SharedHandler<std::exception_ptr> handlers[]{std::move(on_uncaught),
                                                     std::move(on_unhandled)};
  return handlers[0] || handlers[1];
}

void Stalls::set_hook(std::chrono::nanoseconds threshold, Function<const Stats&> hook) {
  hook_ = share_handler(std::move(hook));
  threshold_ = std::clamp<Instant>(threshold, Instant::zero(), never / 2);
}

bool Stalls::look(Stopwatch& stopwatch) {
  const Instant now = SteadyClock::now();
  if (stopwatch.began == Instant{}) stopwatch = {now, now + threshold_};
  if (now <= stopwatch.next_report) return false;
  stopwatch.next_report = now + threshold_;
  Stats stats;
  take_stats(stats);
  stats.stalled_for = now - stopwatch.began;
  const auto hook = hook_;
  (*hook)(stats);
  return true;
}

void Runner::refuse_nested_run() {
  throw std::logic_error(
      "tick: the loop is already running; run() cannot be called from a callback");
}

}  // namespace tick::detail
