#include <tick/detail/io/fork.hpp>

#include <pthread.h>
#include <sys/stat.h>

#include <limits>

namespace tick::detail {
namespace {

constinit std::mutex hooks_mutex;  // Guards all below, and is held across a fork.
constinit ForkHook* hooks = nullptr;
constinit long threads_before_fork = 0;
constinit unsigned fork_count = 0;
constinit bool lost_threads = false;

long count_threads() {
  struct stat tasks {};
  if (stat("/proc/self/task", &tasks) != 0) return std::numeric_limits<long>::max();
  return static_cast<long>(tasks.st_nlink) - 2;  // A link for each thread, and the usual two.
}

}  // namespace

constinit std::atomic<long> ForkHook::idle_workers = 0;

ForkHook::ForkHook(Task in_child, std::mutex* held)
    : in_child_(std::move(in_child)), held_(held), link_(&hooks) {
  const auto lock = hold_off_forks();
  next_ = std::exchange(hooks, this);
  if (next_ != nullptr) next_->link_ = &next_;
}

ForkHook::~ForkHook() {
  const auto lock = hold_off_forks();
  *link_ = next_;
  if (next_ != nullptr) next_->link_ = link_;
}

std::unique_lock<std::mutex> ForkHook::hold_off_forks() {
  // Not a static's initialiser, whose guard a fork could leave locked.
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { pthread_atfork(before_fork, unlock_all, after_fork_in_child); });
  return std::unique_lock(hooks_mutex);
}

unsigned ForkHook::forks() noexcept { return fork_count; }

bool ForkHook::threads_were_lost() noexcept { return lost_threads; }

void ForkHook::before_fork() noexcept {
  hooks_mutex.lock();
  for (const ForkHook* hook = hooks; hook != nullptr; hook = hook->next_) {
    if (hook->held_ != nullptr) hook->held_->lock();
  }
  if (hooks != nullptr) threads_before_fork = count_threads();
}

void ForkHook::unlock_all() noexcept {
  for (const ForkHook* hook = hooks; hook != nullptr; hook = hook->next_) {
    if (hook->held_ != nullptr) hook->held_->unlock();
  }
  hooks_mutex.unlock();
}

void ForkHook::after_fork_in_child() noexcept {
  ++fork_count;
  lost_threads = threads_before_fork - idle_workers.exchange(0) > 1;
  for (ForkHook* hook = hooks; hook != nullptr; hook = hook->next_) {
    if (hook->in_child_) hook->in_child_();
  }
  unlock_all();
}

}  // namespace tick::detail
