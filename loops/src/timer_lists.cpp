#include <tick/detail/timer_lists.hpp>

#include <algorithm>
#include <bit>
#include <tuple>

namespace tick::detail {
namespace {

constexpr std::size_t fewest_lists = 128;
/// Sparse, because a collision is a mispredicted branch and a cache miss.
constexpr std::size_t buckets_per_list = 4;

constexpr auto later = [](const auto& one, const auto& other) {
  return std::tie(one.time, one.order) > std::tie(other.time, other.order);
};

}  // namespace

void TimerLists::grow() {
  if (slots_.available() <= headroom) slots_.grow();
  if (list_room_ < headroom) resize_for_lists(std::max(fewest_lists, 2 * unfiled_.size()));
}

void TimerLists::resize_for_lists(std::size_t capacity) {
  std::vector<SlotIndex> buckets(capacity * buckets_per_list, no_slot);
  std::vector<SlotIndex> unfiled(capacity);
  std::vector<HeapEntry> heap;
  heap.reserve(2 * capacity);

  list_room_ = capacity - (unfiled_.size() - list_room_);
  std::copy_n(unfiled_.begin(), unfiled_count_, unfiled.begin());
  std::copy_if(heap_.begin(), heap_.end(), std::back_inserter(heap), [&](const HeapEntry& entry) {
    return exists({entry.list, entry.order});
  });
  std::make_heap(heap.begin(), heap.end(), later);
  bucket_shift_ = 32 - std::countr_zero(buckets.size());
  for (SlotIndex list : buckets_) {
    while (list != no_slot) {
      TimerSlot::List& head = slots_[list].list;
      list = std::exchange(head.same_bucket, std::exchange(buckets[bucket_of(head.delay)], list));
    }
  }
  buckets_ = std::move(buckets);
  unfiled_ = std::move(unfiled);
  heap_ = std::move(heap);
}

void TimerLists::move_list(SlotIndex index, Instant time, std::uint64_t order) noexcept {
  TimerSlot& head = slots_[index];
  const std::uint64_t old_order = std::exchange(head.list.order, order);
  head.time = time;
  if (head.list.unfiled_at != filed) return;
  if (heap_[0].list == index && heap_[0].order == old_order) {
    heap_[0] = {time, order, index};
    sift_down_first();
  } else {
    head.list.unfiled_at = unfiled_count_;
    unfiled_[unfiled_count_++] = index;
  }
}

void TimerLists::sift_down_first() noexcept {
  for (std::size_t parent = 0, child = 1; child < heap_.size(); child = 2 * parent + 1) {
    if (child + 1 < heap_.size() && later(heap_[child], heap_[child + 1])) ++child;
    if (!later(heap_[parent], heap_[child])) return;
    std::swap(heap_[parent], heap_[child]);
    parent = child;
  }
}

SlotIndex TimerLists::file_lists() noexcept {
  const auto is_stale = [&](const HeapEntry& entry) { return !exists({entry.list, entry.order}); };
  const std::size_t lists = unfiled_.size() - list_room_;
  if (heap_.size() + unfiled_count_ > 2 * lists) {
    std::erase_if(heap_, is_stale);
    std::make_heap(heap_.begin(), heap_.end(), later);
  }
  for (std::uint32_t place = 0; place < unfiled_count_; ++place) {
    TimerSlot& head = slots_[unfiled_[place]];
    head.list.unfiled_at = filed;
    heap_.push_back({head.time, head.list.order, unfiled_[place]});
    std::push_heap(heap_.begin(), heap_.end(), later);
  }
  unfiled_count_ = 0;
  while (!heap_.empty() && is_stale(heap_[0])) {
    std::pop_heap(heap_.begin(), heap_.end(), later);
    heap_.pop_back();
  }
  return heap_.empty() ? no_slot : heap_[0].list;
}

std::size_t TimerLists::size() const noexcept {
  std::size_t count = 0;
  for (SlotIndex index = 0; index < slots_.limit(); index = TimerSlots::after(index)) {
    const TimerSlot* slot = slots_.find(index);
    if (slot != nullptr && slot->is(TimerSlot::linked)) ++count;
  }
  return count;
}

bool TimerLists::drop_all() noexcept {
  bool found = false;
  for (SlotIndex index = 0; index < slots_.limit(); index = TimerSlots::after(index)) {
    TimerSlot* slot = slots_.find(index);
    if (slot == nullptr || slot->tag == 0 || slot->is_list()) continue;
    found = true;
    unlink(*slot);
    release(index, *slot);
  }
  return found;
}

std::size_t TimerLists::spare_bytes() const noexcept {
  return slots_.spare_bytes() + closures_.spare_bytes();
}

void TimerLists::trim() {
  slots_.trim();
  closures_.trim();
  const std::size_t enough = std::bit_ceil(2 * (unfiled_.size() - list_room_) + fewest_lists);
  if (enough < unfiled_.size()) resize_for_lists(enough);
}

}  // namespace tick::detail
