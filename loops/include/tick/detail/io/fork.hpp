// Keeps a fork() from leaving the child with the parent's descriptors, or with a lock or a list in
// the hands of a thread that the child does not have.
#pragma once

#include <atomic>
#include <mutex>

#include <tick/detail/support.hpp>
#include <tick/function.hpp>

namespace tick::detail {

/// Make it the last member of its owner, so that no fork finds the owner half made.
class ForkHook : Pinned {
 public:
  /// `held` is locked across each fork. It must guard no user code, and no hook may be made or
  /// destroyed under it. `in_child` runs before fork() returns, while the child has one thread.
  explicit ForkHook(Task in_child, std::mutex* held = nullptr);
  ~ForkHook();

  /// No fork begins while this is held.
  static std::unique_lock<std::mutex> hold_off_forks();

  /// How many forks lie between this process and the one that first used the library.
  static unsigned forks() noexcept;

  /// For `in_child`: whether the parent had other threads that ran user code.
  static bool threads_were_lost() noexcept;
  /// Workers with nothing to do, which threads_were_lost() leaves out.
  static std::atomic<long> idle_workers;

 private:
  static void before_fork() noexcept;
  static void unlock_all() noexcept;
  static void after_fork_in_child() noexcept;

  std::mutex* list_mutex_;  // Another copy of the library may destroy the hook.
  Task in_child_;
  std::mutex* held_;
  ForkHook* next_;
  ForkHook** link_;  // What points here.
};

}  // namespace tick::detail
