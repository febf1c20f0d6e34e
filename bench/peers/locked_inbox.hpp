#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "peers/flood_pause.hpp"
#include "peers/small_task.hpp"

namespace tickbench {

/// The queue that the C loops leave to their caller, since their wake-ups carry no data and merge.
/// The loop takes all tasks under one lock, and only a post to an empty inbox wakes it.
template <class Loop>
class LockedInbox {
 public:
  struct Remote {
    LockedInbox* inbox;
    Loop* loop;
    std::size_t capacity;

    void post(auto task) {
      if (inbox->push(SmallTask(task), capacity)) loop->wake();
    }
  };

  void expect_flood() { pause_.turn_on(); }

  void drain() {
    {
      const std::lock_guard lock(mutex_);
      taken_.swap(posted_);
      if (std::exchange(is_full_, false)) room_.notify_all();
    }
    for (const SmallTask& task : taken_) task();
    pause_.after_taking(taken_.size());
    taken_.clear();
  }

 private:
  bool push(const SmallTask& task, std::size_t capacity) {
    std::unique_lock lock(mutex_);
    while (posted_.size() >= capacity) {
      is_full_ = true;
      room_.wait(lock);
    }
    posted_.push_back(task);
    return posted_.size() == 1;
  }

  alignas(64) std::mutex mutex_;
  std::vector<SmallTask> posted_;
  bool is_full_ = false;
  std::condition_variable room_;
  alignas(64) std::vector<SmallTask> taken_;  // The loop's own.
  FloodPause pause_;
};

}  // namespace tickbench
