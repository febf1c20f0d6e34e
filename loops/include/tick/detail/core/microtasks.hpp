// The one FIFO that queue_microtask callbacks and promise jobs share.
// Settling a promise cannot fail, so a job always joins the promises' own list. It is *claimed* by
// a task in the queue, which runs it from there. QueuedJobs claims every job with a task of its
// own. ListedJobs claims only those that a callback is about to be queued behind, all with one
// task.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include <tick/detail/core/observed.hpp>
#include <tick/detail/core/parts.hpp>
#include <tick/detail/promise/core.hpp>

namespace tick::detail {

template <Choices P>
class Microtasks : Pinned {
 public:
  Microtasks(PromiseCore& core, typename P::Observer& observer)
      : core_(core), observer_(observer) {}

  template <Callback F>
  [[gnu::always_inline]] void push(F&& callback) {
    if (rarely(has_unclaimed_jobs())) out_of_line([this] { claim_jobs(); });
    queue_.push(std::forward<F>(callback));
    core_.job_budget = 0;
  }

  bool empty() const noexcept { return queue_.empty() && core_.jobs.first() == nullptr; }

  /// Also has no rejection to look at.
  bool idle() const noexcept { return usually(queue_.empty()) && usually(core_.idle()); }

  /// Runs up to about `limit`. Only a callback can throw; a promise job rejects instead.
  [[gnu::always_inline]] void run(std::size_t limit) {
    if constexpr (queues_jobs) try_to_claim_jobs();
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
  /// because nothing would come between.
  [[gnu::always_inline]] bool continue_job(PromiseId job) {
    PromiseCore& core = core_;
    if (queues_jobs || CallbackObserver<typename P::Observer>) return false;
    if (core.jobs.first() != nullptr || core.job_budget == 0) return false;
    --core.job_budget;
    observer_.on_job(job);
    return true;
  }

  typename P::Observer& observer() const noexcept { return observer_; }

  std::size_t size() const noexcept {
    std::size_t count = queue_.size() - claims_;
    for (const State* job = core_.jobs.first(); job != nullptr; job = job->next) ++count;
    return count;
  }

  /// Abandons every promise too.
  bool drop_all() {
    dropping_ = true;
    claims_ = 0;
    const bool found = core_.abandon_all();
    return tick::drop_all(queue_) || found;
  }

  std::size_t spare_bytes() const noexcept { return queue_.spare_bytes(); }
  void trim() { queue_.trim(); }

 private:
  static constexpr bool queues_jobs = P::Jobs::go_through_queue;

  void run_job(PromiseCore& core, State& job) {
    prefetch_beyond(&job, 2048);
    observer_.on_job(&job);
    observed(observer_, CallbackKind::job, [&] { job.kind->run(core, job); })();
  }

  bool has_unclaimed_jobs() const noexcept {
    return core_.jobs.first() != nullptr && core_.jobs.last() != last_claimed_;
  }

  void claim_jobs() {
    while (has_unclaimed_jobs() && !dropping_) {
      const State* last = !queues_jobs               ? core_.jobs.last()
                          : last_claimed_ != nullptr ? last_claimed_->next
                                                     : core_.jobs.first();
      queue_.push([this, last] { run_jobs_up_to(last); });
      last_claimed_ = last;
      ++claims_;
    }
  }

  /// With no memory the jobs stay unclaimed, and run from their list once the queue is empty.
  void try_to_claim_jobs() {
    try {
      claim_jobs();
    } catch (const std::bad_alloc&) {
      return;
    }
  }

  void run_jobs_up_to(const State* last) {
    --claims_;
    for (bool done = false; !done;) {
      State& job = core_.jobs.pop();
      done = queues_jobs || &job == last;
      if (&job == last_claimed_) last_claimed_ = nullptr;
      run_job(core_, job);
    }
    if constexpr (queues_jobs) try_to_claim_jobs();
  }

  PromiseCore& core_;
  typename P::Observer& observer_;
  const State* last_claimed_ = nullptr;
  std::size_t claims_ = 0;
  bool dropping_ = false;
  typename P::Queue queue_;
};

}  // namespace tick::detail
