// The DOM standard's bookkeeping for mutation observers: which have changes, in the order first
// changed, and whether the one microtask that delivers them is queued.
#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <unordered_set>
#include <utility>

#include <tick/detail/callback_set.hpp>
#include <tick/handles.hpp>

namespace tick::detail {

class MutationObservers {
 public:
  MutationHandle add(Task callback) {
    const MutationHandle handle{++last_id_};
    callbacks_.add(handle.id, std::move(callback));
    return handle;
  }

  void remove(MutationHandle handle) noexcept { callbacks_.remove(handle.id); }
  bool drop_all() noexcept { return callbacks_.drop_all(); }

  template <std::invocable QueueDelivery>
  void mutate(MutationHandle handle, QueueDelivery queue_delivery) {
    if (!callbacks_.contains(handle.id)) return;
    if (!delivery_queued_) queue_delivery();
    delivery_queued_ = true;
    if (changed_.contains(handle.id)) return;
    order_.push_back(handle.id);
    changed_.insert(handle.id);
  }

  /// Returns how many times to call notify_next().
  std::size_t begin_delivery() noexcept {
    delivery_queued_ = false;
    return order_.size();
  }

  void notify_next() {
    const std::uint64_t id = order_.front();
    order_.pop_front();
    if (changed_.erase(id) != 0) callbacks_.call(id);
  }

 private:
  CallbackSet callbacks_;
  std::deque<std::uint64_t> order_;
  std::unordered_set<std::uint64_t> changed_;
  std::uint64_t last_id_ = first_id();
  bool delivery_queued_ = false;
};

}  // namespace tick::detail
