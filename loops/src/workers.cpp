#include "workers.hpp"

#include <algorithm>

namespace tick::detail {

Workers::Workers(std::shared_ptr<Signal> signal, unsigned most_threads)
    : signal_(std::move(signal)), most_threads_(std::max(most_threads, 1U)) {}

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    ending_ = true;
  }
  has_work_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::submit(std::unique_ptr<Work> work) {
  const std::lock_guard lock(mutex_);
  if (waiting_.size() >= idle_threads_ && threads_.size() < most_threads_) {
    threads_.emplace_back([this] { serve(); });
    ++idle_threads_;
  }
  waiting_.push_back(std::move(work));
  has_work_.notify_one();
}

std::unique_ptr<Work> Workers::take_finished() noexcept {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<Work> work = std::move(finished_.front());
  finished_.pop_front();
  --finished_count_;
  return work;
}

void Workers::serve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    has_work_.wait(lock, [this] { return ending_ || !waiting_.empty(); });
    if (ending_) return;
    std::list<std::unique_ptr<Work>> mine;
    mine.splice(mine.end(), waiting_, waiting_.begin());
    --idle_threads_;
    lock.unlock();
    mine.front()->run_on_worker();
    lock.lock();
    ++idle_threads_;
    finished_.splice(finished_.end(), mine);
    // The loop does not sleep while the count is above zero, so only the first needs a signal.
    if (finished_count_++ == 0) signal_->send();
  }
}

}  // namespace tick::detail
