// The one FIFO that queue_microtask callbacks and promise jobs share.
// Promise jobs are list nodes already, so they stay in their own list, where queueing cannot fail.
// A callback queued behind some is preceded in the queue by a task that runs just those.
#pragma once

#include <cstddef>
#include <utility>

#include <tick/detail/promise_core.hpp>
#include <tick/options.hpp>
#include <tick/task_queue.hpp>

namespace tick::detail {

template <TaskQueue Queue, LoopObserver Observer>
class Microtasks : Pinned {
 public:
  Microtasks(PromiseCore& core, Observer& observer) : core_(core), observer_(observer) {}

  template <Callback F>
  [[gnu::always_inline]] void push(F&& callback) {
    if (core_.jobs.first() != nullptr && core_.jobs.last() != last_claimed_) [[unlikely]] {
      claim_jobs();
    }
    queue_.push(std::forward<F>(callback));
    core_.job_budget = 0;
  }

  bool empty() const noexcept { return queue_.empty() && core_.jobs.first() == nullptr; }

  /// Also has no rejection to look at.
  bool idle() const noexcept { return usually(queue_.empty()) && usually(core_.idle()); }

  /// Runs up to about `limit`. Only a callback can throw; a promise job rejects instead.
  [[gnu::always_inline]] void run(std::size_t limit) {
    if (!queue_.empty()) {
      queue_.run(limit);
      return;
    }
    PromiseCore& core = core_;
    for (core.job_budget = limit; core.jobs.first() != nullptr && core.job_budget != 0;) {
      --core.job_budget;
      run_job(core, core.jobs.pop());
    }
    core.job_budget = 0;
  }

  /// For a running job that is about to queue itself again: whether it may go on at once instead,
  /// because nothing would come between. Other jobs that would only pass its value along can be
  /// left out too, unless an observer would miss them.
  [[gnu::always_inline]] bool continue_job(PromiseId job, bool skips_others) {
    PromiseCore& core = core_;
    if (skips_others && !std::same_as<Observer, NoObserver>) return false;
    if (core.jobs.first() != nullptr || core.job_budget == 0) return false;
    --core.job_budget;
    observer_.on_job(job);
    return true;
  }

  std::size_t size() const noexcept {
    std::size_t count = queue_.size() - claims_;
    for (const State* job = core_.jobs.first(); job != nullptr; job = job->next) ++count;
    return count;
  }

  bool drop_all() {
    const bool found = tick::drop_all(queue_);
    last_claimed_ = nullptr;
    claims_ = 0;
    return found;
  }

  std::size_t spare_bytes() const noexcept { return queue_.spare_bytes(); }
  void trim() { queue_.trim(); }

 private:
  void run_job(PromiseCore& core, State& job) {
    prefetch_beyond(&job, 2048);
    observer_.on_job(&job);
    job.kind->run(core, job);
  }

  [[gnu::noinline]] void claim_jobs() {
    queue_.push([this, last = core_.jobs.last()] { run_jobs_up_to(last); });
    last_claimed_ = core_.jobs.last();
    ++claims_;
  }

  void run_jobs_up_to(const State* last) {
    --claims_;
    for (bool done = false; !done;) {
      State& job = core_.jobs.pop();
      done = &job == last;
      if (&job == last_claimed_) last_claimed_ = nullptr;
      run_job(core_, job);
    }
  }

  PromiseCore& core_;
  Observer& observer_;
  const State* last_claimed_ = nullptr;
  std::size_t claims_ = 0;
  Queue queue_;
};

}  // namespace tick::detail
