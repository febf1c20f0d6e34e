// The threads that run blocking work. They start when needed, and end with the loop.
#pragma once

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include <tick/detail/io/fork.hpp>
#include <tick/detail/io/work.hpp>

#include "poller.hpp"

namespace tick::detail {

class Workers : Pinned {
 public:
  Workers(std::shared_ptr<Signal> signal, unsigned most_threads);
  /// Waits for the work that is running, and drops the rest.
  ~Workers();

  void submit(std::unique_ptr<Work> work);
  std::size_t finished() const noexcept { return finished_count_.load(); }
  /// Settles the promise of one that has finished.
  void finish_next() noexcept;

 private:
  struct Job {
    /// What a fork did to it, as the child sees it.
    enum class Fork { nothing, left_waiting, cut_short };

    explicit Job(std::unique_ptr<Work> to_do) : work(std::move(to_do)) {}
    ~Job();

    std::unique_ptr<Work> work;
    Fork fork = Fork::nothing;
  };

  void start_thread();
  void serve();
  void recover_from_fork() noexcept;

  std::shared_ptr<Signal> signal_;
  std::size_t most_threads_;
  // The count of the library's copy that made this, whichever copy calls it.
  std::atomic<long>& idle_in_process_ = ForkHook::idle_workers;
  std::atomic<std::size_t> finished_count_ = 0;

  std::mutex mutex_;  // Guards all below. Jobs move between lists by splicing, which cannot fail.
  std::condition_variable has_work_;
  std::vector<pthread_t> threads_;
  std::list<Job> waiting_;
  std::list<Job> running_;
  std::list<Job> finished_;
  bool ending_ = false;

  ForkHook fork_hook_{[this] { recover_from_fork(); }, &mutex_};
};

}  // namespace tick::detail
