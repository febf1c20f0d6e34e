// The threads that run blocking work. They start when needed, and end with the loop.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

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
  /// One must have finished.
  std::unique_ptr<Work> take_finished() noexcept;

 private:
  void serve();

  std::shared_ptr<Signal> signal_;
  std::size_t most_threads_;
  std::vector<std::thread> threads_;
  std::atomic<std::size_t> finished_count_ = 0;

  std::mutex mutex_;  // Guards all below. Work moves between lists by splicing, which cannot fail.
  std::condition_variable has_work_;
  std::list<std::unique_ptr<Work>> waiting_;
  std::list<std::unique_ptr<Work>> finished_;
  std::size_t idle_threads_ = 0;
  bool ending_ = false;
};

}  // namespace tick::detail
