#include <tick/detail/io/fork.hpp>

#include <dlfcn.h>
#include <link.h>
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

/// A plugin may be the first to need a part of its host's loop, which then runs the plugin's code.
void keep_library_loaded() {
  static constinit std::atomic<bool> is_kept = false;
  if (is_kept.exchange(true)) return;
  Dl_info unused{};
  link_map* object = nullptr;
  if (dladdr1(&is_kept, &unused, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0 ||
      object->l_name[0] == '\0') {
    return;
  }
  // By name, or the linker would warn every static executable.
  const auto load = reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_DEFAULT, "dlopen"));
  if (load != nullptr) load(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

}  // namespace

constinit std::atomic<long> ForkHook::idle_workers = 0;

ForkHook::ForkHook(Task in_child, std::mutex* held)
    : list_mutex_(&hooks_mutex), in_child_(std::move(in_child)), held_(held), link_(&hooks) {
  keep_library_loaded();
  const auto lock = hold_off_forks();
  next_ = std::exchange(hooks, this);
  if (next_ != nullptr) next_->link_ = &next_;
}

ForkHook::~ForkHook() {
  const std::lock_guard lock(*list_mutex_);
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
