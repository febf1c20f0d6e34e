#include <tick/detail/timers/lists.hpp>

#include <algorithm>
#include <bit>

namespace tick::detail {
namespace {

/// Sparse, because a collision is a mispredicted branch and a cache miss.
constexpr std::size_t buckets_per_list = 2;

}  // namespace

SlotIndex TimerLists::add_head(ListKey key) noexcept {
  const SlotIndex index = slots_.take();
  TimerSlot& head = slots_[index];
  head.tag = TimerSlot::list_tag;
  head.time = {};
  head.previous = head.next = index;
  head.list = {0, key, no_slot, 0};
  hash(index);
  heads_.push_back(index);
  --list_room_;
  return index;
}

void TimerLists::hash(SlotIndex head) noexcept {
  TimerSlot::List& list = slots_[head].list;
  list.same_bucket = std::exchange(buckets_[bucket_of(list.key)], head);
}

void TimerLists::free_dropped_heads() noexcept {
  if (heads_.size() == open_lists_) return;
  std::ranges::fill(buckets_, no_slot);
  std::size_t kept = 0;
  for (const SlotIndex index : heads_) {
    TimerSlot& head = slots_[index];
    if (head.list.order == 0) {
      head.tag = 0;
      slots_.give_back(index);
      ++list_room_;
    } else {
      heads_[kept++] = index;
      hash(index);
    }
  }
  heads_.resize(kept);
}

void TimerLists::resize_for_lists(std::size_t capacity) {
  std::vector<SlotIndex> buckets(capacity * buckets_per_list, no_slot);
  std::vector<SlotIndex> heads;
  heads.reserve(capacity);
  heads.assign(heads_.begin(), heads_.end());
  heads_ = std::move(heads);
  buckets_ = std::move(buckets);
  list_room_ = capacity - heads_.size();
  bucket_shift_ = 64 - std::countr_zero(buckets_.size());
  for (const SlotIndex head : heads_) hash(head);
}

bool TimerLists::drop_all() noexcept {
  bool found = false;
  for (SlotIndex index = 0; index < slots_.limit(); index = TimerSlots::after(index)) {
    const Timer timer{&slots_[index], index, 0};
    if (timer->tag == 0 || timer->is_list()) continue;
    found = true;
    unlink(timer);
    release(timer);
  }
  return found;
}

std::size_t TimerLists::spare_bytes() const noexcept {
  return slots_.spare_bytes() + closures_.spare_bytes();
}

}  // namespace tick::detail
