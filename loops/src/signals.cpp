#include <tick/detail/io/signals.hpp>

#include <csignal>
#include <mutex>
#include <thread>

#include "poller.hpp"

namespace tick::detail {
namespace {

constexpr int highest_signal = 64;
constexpr int number_shift = 56;

constexpr std::uint64_t bit_of(int number) { return std::uint64_t{1} << (number - 1); }
constexpr int number_of(std::uint64_t id) { return static_cast<int>(id >> number_shift); }

/// Returning from a handler would only run into these again.
bool is_fault(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL;
}

}  // namespace

struct Signals::Process {
  static Process& get() {
    static auto* const process = new Process;  // A static loop may outlive any static here.
    return *process;
  }

  static void on_signal(int number) {
    const int error = errno;
    Process& process = get();
    ++process.running_handlers;
    for (Signals* loop = process.first; loop != nullptr; loop = loop->next_) {
      if ((loop->wanted_ & bit_of(number)) == 0) continue;
      loop->raised_ |= bit_of(number);
      loop->wake_up_->send();
    }
    --process.running_handlers;
    errno = error;
  }

  void (*const handler)(int) = on_signal;
  std::atomic<Signals*> first = nullptr;
  std::atomic<int> running_handlers = 0;

  std::mutex mutex;  // Guards changes to the list, and all below.
  struct {
    int loops = 0;
    struct sigaction earlier {};
  } uses[highest_signal + 1];

  ForkHook fork_hook{[this] { running_handlers = 0; }, &mutex};
};

Signals::Signals(std::shared_ptr<Signal> wake_up)
    : process_(Process::get()), wake_up_(std::move(wake_up)) {
  const std::lock_guard lock(process_.mutex);
  next_ = process_.first.load();
  process_.first = this;
}

Signals::~Signals() {
  drop_all();
  {
    const std::lock_guard lock(process_.mutex);
    std::atomic<Signals*>* link = &process_.first;
    while (*link != this) link = &link->load()->next_;
    *link = next_.load();
  }
  while (process_.running_handlers != 0) std::this_thread::yield();
}

SignalHandle Signals::add(int number, Task callback) {
  const auto refuse = [&] { fail("handle signal " + std::to_string(number), EINVAL); };
  if (number < 1 || number > highest_signal || is_fault(number)) refuse();
  const SignalHandle handle{static_cast<std::uint64_t>(number) << number_shift | ++last_id_};
  callbacks_.add(handle.id, std::move(callback));
  if ((wanted_.fetch_or(bit_of(number)) & bit_of(number)) != 0) return handle;

  struct sigaction action {};
  action.sa_handler = process_.handler;
  action.sa_flags = SA_RESTART;
  std::unique_lock lock(process_.mutex);
  auto& use = process_.uses[number];
  if (use.loops != 0 || sigaction(number, &action, &use.earlier) == 0) {
    ++use.loops;
    return handle;
  }
  lock.unlock();
  wanted_ &= ~bit_of(number);
  callbacks_.remove(handle.id);
  refuse();
  return {};
}

void Signals::remove(SignalHandle handle) noexcept {
  if (!callbacks_.contains(handle.id)) return;
  callbacks_.remove(handle.id);
  const int number = number_of(handle.id);
  const std::uint64_t first = callbacks_.after(static_cast<std::uint64_t>(number) << number_shift);
  if (number_of(first) != number) stop_listening(number);
}

void Signals::stop_listening(int number) noexcept {
  const std::lock_guard lock(process_.mutex);
  if ((wanted_ & bit_of(number)) == 0) return;
  auto& use = process_.uses[number];
  if (--use.loops == 0) sigaction(number, &use.earlier, nullptr);
  wanted_ &= ~bit_of(number);
  raised_ &= ~bit_of(number);
}

void Signals::start_batch() noexcept {
  batch_ = raised_.exchange(0);
  batch_last_ = last_id_;
  delivered_ = 0;
}

void Signals::deliver_next() {
  while ((delivered_ = callbacks_.after(delivered_)) != 0) {
    const bool is_new = delivered_ % (std::uint64_t{1} << number_shift) > batch_last_;
    if ((batch_ & bit_of(number_of(delivered_))) != 0 && !is_new)
      return callbacks_.call(delivered_);
  }
  batch_ = 0;
}

bool Signals::drop_all() noexcept {
  const bool found = !callbacks_.empty();
  while (const std::uint64_t id = callbacks_.after(0)) remove({id});
  return found;
}

}  // namespace tick::detail
