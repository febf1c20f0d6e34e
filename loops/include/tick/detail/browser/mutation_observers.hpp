// The DOM standard's bookkeeping for mutation observers (rule B5): which have records, which are
// pending for the next delivery, and whether the one microtask that delivers them is queued.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <unordered_map>
#include <utility>

#include <tick/detail/core/callback_set.hpp>
#include <tick/handles.hpp>
#include <tick/stats.hpp>

namespace tick::detail {

class MutationObservers {
 public:
  MutationHandle add(Task callback) {
    const MutationHandle handle{++last_id_};
    callbacks_.add(handle.id, std::move(callback));
    return handle;
  }

  void remove(MutationHandle handle) noexcept {
    changes_.erase(handle.id);
    callbacks_.remove(handle.id);
  }

  void mutate(MutationHandle handle, auto& checkpoint) {
    if (!callbacks_.contains(handle.id)) return;
    if (!delivery_queued_) checkpoint.microtasks.push([this, &checkpoint] { deliver(checkpoint); });
    delivery_queued_ = true;
    Changes& changes = changes_[handle.id];
    if (changes.pending_for != next_delivery_) pending_.push_back(handle.id);
    changes = {.pending_for = next_delivery_, .has_records = true};
  }

  void for_each_store(auto visit) { visit(callbacks_); }
  static void count(Stats& /*stats*/) {}

 private:
  struct Changes {
    std::uint64_t pending_for = 0;
    bool has_records = false;
  };

  /// A throw must not cost the other observers their call. Where no handler takes it at once, it
  /// leaves from a microtask of its own.
  void deliver(auto& checkpoint) {
    delivery_queued_ = false;
    ++next_delivery_;
    for (std::size_t left = pending_.size(); left > 0; --left) {
      try {
        checkpoint.guarded([&] { notify_next(); });
      } catch (...) {
        checkpoint.microtasks.push(
            [error = std::current_exception()] { std::rethrow_exception(error); });
      }
    }
  }

  void notify_next() {
    const std::uint64_t id = pending_.front();
    pending_.pop_front();
    const auto changes = changes_.find(id);
    if (changes != changes_.end() && std::exchange(changes->second.has_records, false)) {
      callbacks_.call(id);
    }
  }

  CallbackSet callbacks_;
  std::deque<std::uint64_t> pending_;  // In the order first changed.
  std::unordered_map<std::uint64_t, Changes> changes_;
  std::uint64_t last_id_ = first_id();
  std::uint64_t next_delivery_ = 1;
  bool delivery_queued_ = false;
};

}  // namespace tick::detail
