#include <tick/detail/loop_state.hpp>

#include <tick/detail/io/read_file.hpp>

namespace tick::detail {
namespace {

template <class... Args>
std::shared_ptr<Function<Args...>> share(Function<Args...>&& handler) {
  return handler ? std::make_shared<Function<Args...>>(std::move(handler)) : nullptr;
}

}  // namespace

LoopState::LoopState(const LoopOptions& options) : reactor_(options) {}
LoopState::~LoopState() = default;

void LoopState::on_uncaught_exception(Function<std::exception_ptr> handler) {
  uncaught_handler_ = share(std::move(handler));
}

void LoopState::on_unhandled_rejection(Function<std::exception_ptr> handler) {
  rejection_handler_ = share(std::move(handler));
}

void LoopState::on_stall(std::chrono::nanoseconds threshold, Function<const Stats&> hook) {
  stall_hook_ = share(std::move(hook));
  stall_threshold_ = std::clamp<Instant>(threshold, Instant::zero(), never / 2);
}

Promise<std::string> LoopState::read_file(std::string path) {
  return offload([file = std::move(path)] { return read_whole_file(file); });
}

void LoopState::refuse_nested_run() const {
  throw std::logic_error(
      "tick: the loop is already running; run() cannot be called from a callback");
}

void LoopState::hand_to_uncaught_handler() {
  const auto handler = uncaught_handler_;
  if (!handler) throw;
  (*handler)(std::current_exception());
}

void LoopState::hand_to_rejection_handler(const std::exception_ptr& error) {
  const auto handler = rejection_handler_;
  if (!handler) std::rethrow_exception(error);
  (*handler)(error);
}

bool LoopState::is_stalled(StallTimer& timer) const noexcept {
  const Instant now = SteadyClock::now();
  if (timer.began == Instant{}) timer = {now, now + stall_threshold_};
  if (now <= timer.next_report) return false;
  timer.next_report = now + stall_threshold_;
  return true;
}

void LoopState::report_stall(const StallTimer& timer, Stats stats) {
  stats.stalled_for = SteadyClock::now() - timer.began;
  const auto hook = stall_hook_;
  (*hook)(stats);
  if (stopping_) throw Stopped{};
}

bool LoopState::drop_held() noexcept {
  bool found = uncaught_handler_ || rejection_handler_ || stall_hook_;
  // Workers first: they may still be using what the rest owns.
  found |= reactor_.drop_all();
  uncaught_handler_.reset();
  rejection_handler_.reset();
  stall_hook_.reset();
  found |= timers_.drop_all();
  found |= core().abandon_all();
  return found;
}

}  // namespace tick::detail
