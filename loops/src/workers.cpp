#include "workers.hpp"

#include <algorithm>
#include <csignal>

#include "rejection.hpp"

#include "quiet_thread.hpp"

namespace tick::detail {

Workers::Workers(std::shared_ptr<Signal> signal, unsigned most_threads)
    : signal_(std::move(signal)), most_threads_(std::max(most_threads, 1U)) {}

Workers::~Workers() {
  std::unique_lock lock(mutex_);
  ending_ = true;
  has_work_.notify_all();
  lock.unlock();
  for (const pthread_t thread : threads_) {
    --idle_in_process_;
    pthread_join(thread, nullptr);
  }
  std::list<Job> dropped;  // Their destructors are user code, which runs without the lock.
  lock.lock();
  dropped.splice(dropped.end(), finished_);
  dropped.splice(dropped.end(), waiting_);
  lock.unlock();
}

// Its closure and result may be half changed, so they cannot be destroyed.
Workers::Job::~Job() {
  if (fork == Fork::cut_short) work.release()->drop_promise();
}

void Workers::submit(std::unique_ptr<Work> work) {
  std::list<Job> job;
  job.emplace_back(std::move(work));
  const std::lock_guard lock(mutex_);
  if (waiting_.size() + running_.size() >= threads_.size() && threads_.size() < most_threads_) {
    start_thread();
  }
  waiting_.splice(waiting_.end(), job);
  has_work_.notify_one();
}

// A thread starts with its creator's signal mask, so no signal can reach it first.
void Workers::start_thread() {
  threads_.reserve(threads_.size() + 1);
  const auto run = [](void* workers) noexcept -> void* {
    static_cast<Workers*>(workers)->serve();
    return nullptr;
  };
  pthread_t thread{};
  const int error = start_quiet_thread(thread, run, this);
  if (error == 0) {
    threads_.push_back(thread);
    ++idle_in_process_;
  } else if (threads_.empty()) {
    fail("start a worker thread", error);
  }
}

void Workers::finish_next() noexcept {
  std::list<Job> taken;
  {
    const std::lock_guard lock(mutex_);
    taken.splice(taken.end(), finished_, finished_.begin());
    --finished_count_;
  }
  const Job& job = taken.front();
  if (job.fork == Job::Fork::nothing) return job.work->finish_on_loop();
  job.work->reject(rejection(std::errc::operation_canceled,
                             "tick: work that was unfinished at a fork() stays with the parent"));
}

void Workers::serve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    has_work_.wait(lock, [this] { return ending_ || !waiting_.empty(); });
    if (ending_) return;
    const auto job = waiting_.begin();
    running_.splice(running_.end(), waiting_, job);
    --idle_in_process_;
    lock.unlock();
    job->work->run_on_worker();
    lock.lock();
    if (job->fork != Job::Fork::nothing) return;  // The work itself forked, and this is the child.
    ++idle_in_process_;
    finished_.splice(finished_.end(), running_, job);
    // The loop does not sleep while the count is above zero, so only the first needs a signal.
    if (finished_count_++ == 0) signal_->send();
  }
}

// Running the waiting work here too would repeat its side effects.
void Workers::recover_from_fork() noexcept {
  threads_.clear();
  std::construct_at(&has_work_);
  for (Job& job : running_) job.fork = Job::Fork::cut_short;
  for (Job& job : waiting_) job.fork = Job::Fork::left_waiting;
  finished_.splice(finished_.end(), running_);
  finished_.splice(finished_.end(), waiting_);
  finished_count_ = finished_.size();
}

}  // namespace tick::detail
