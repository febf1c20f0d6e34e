#pragma once

#include <mutex>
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

    void post(auto task) {
      if (inbox->push(SmallTask(task))) loop->wake();
    }
  };

  void expect_flood() { pause_.turn_on(); }

  void drain() {
    {
      const std::lock_guard lock(mutex_);
      taken_.swap(posted_);
    }
    for (const SmallTask& task : taken_) task();
    pause_.after_taking(taken_.size());
    taken_.clear();
  }

 private:
  bool push(const SmallTask& task) {
    const std::lock_guard lock(mutex_);
    posted_.push_back(task);
    return posted_.size() == 1;
  }

  alignas(64) std::mutex mutex_;
  std::vector<SmallTask> posted_;
  alignas(64) std::vector<SmallTask> taken_;  // The loop's own.
  FloodPause pause_;
};

}  // namespace tickbench
