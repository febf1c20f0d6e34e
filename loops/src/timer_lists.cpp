#include <tick/detail/timer_lists.hpp>

#include <algorithm>
#include <bit>
#include <tuple>

namespace tick::detail {
namespace {

constexpr std::size_t fewest_lists = 256;
/// Sparse, because a collision is a mispredicted branch and a cache miss.
constexpr std::size_t buckets_per_list = 2;

constexpr auto later = [](const auto& one, const auto& other) {
  return std::tie(one.time, one.order) > std::tie(other.time, other.order);
};

}  // namespace

SlotIndex TimerLists::add_head(std::uint32_t delay, bool shared) noexcept {
  const SlotIndex index = slots_.take();
  TimerSlot& head = slots_[index];
  head.tag = TimerSlot::list_tag;
  head.time = {};
  head.previous = head.next = index;
  head.list = {0, delay, no_slot, false, shared};
  hash(index);
  heads_.push_back(index);
  --list_room_;
  return index;
}

void TimerLists::hash(SlotIndex head) noexcept {
  TimerSlot::List& list = slots_[head].list;
  if (list.shared) list.same_bucket = std::exchange(buckets_[bucket_of(list.delay)], head);
}

void TimerLists::free_dropped_heads() noexcept {
  if (heads_.size() == open_lists_) return;
  std::ranges::fill(buckets_, no_slot);
  unfiled_count_ = 0;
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
      if (head.list.unfiled) unfiled_[unfiled_count_++] = index;
    }
  }
  heads_.resize(kept);
}

void TimerLists::grow() {
  if (list_room_ < headroom) {
    if (2 * (open_lists_ + headroom) > unfiled_.size()) {
      resize_for_lists(std::max(fewest_lists, 2 * unfiled_.size()));
    } else {
      free_dropped_heads();
    }
  }
  if (slots_.available() <= headroom) slots_.grow();
}

void TimerLists::resize_for_lists(std::size_t capacity) {
  std::vector<SlotIndex> buckets(capacity * buckets_per_list, no_slot);
  std::vector<SlotIndex> unfiled(capacity);
  std::vector<SlotIndex> heads;
  std::vector<HeapEntry> heap;
  heads.reserve(capacity);
  heap.reserve(2 * capacity);

  heads.assign(heads_.begin(), heads_.end());
  std::copy_n(unfiled_.begin(), unfiled_count_, unfiled.begin());
  std::copy_if(heap_.begin(), heap_.end(), std::back_inserter(heap), [&](const HeapEntry& entry) {
    return exists({entry.list, entry.order});
  });
  std::make_heap(heap.begin(), heap.end(), later);
  heads_ = std::move(heads);
  buckets_ = std::move(buckets);
  unfiled_ = std::move(unfiled);
  heap_ = std::move(heap);
  list_room_ = capacity - heads_.size();
  bucket_shift_ = 32 - std::countr_zero(buckets_.size());
  for (const SlotIndex head : heads_) hash(head);
}

void TimerLists::move_list(SlotIndex index, Instant time, std::uint64_t order) noexcept {
  TimerSlot& head = slots_[index];
  const std::uint64_t old_order = std::exchange(head.list.order, order);
  head.time = time;
  if (head.list.unfiled) return;
  if (heap_[0].list == index && heap_[0].order == old_order) {
    heap_[0] = {time, order, index};
    sift_down_first();
  } else {
    head.list.unfiled = true;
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

  if (heap_.size() + unfiled_count_ > 2 * open_lists_) {
    std::erase_if(heap_, is_stale);
    std::make_heap(heap_.begin(), heap_.end(), later);
  }
  for (std::uint32_t place = 0; place < unfiled_count_; ++place) {
    TimerSlot& head = slots_[unfiled_[place]];
    head.list.unfiled = false;
    if (head.list.order == 0) continue;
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
    if (slots_[index].is(TimerSlot::linked)) ++count;
  }
  return count;
}

bool TimerLists::drop_all() noexcept {
  bool found = false;
  for (SlotIndex index = 0; index < slots_.limit(); index = TimerSlots::after(index)) {
    TimerSlot& slot = slots_[index];
    if (slot.tag == 0 || slot.is_list()) continue;
    found = true;
    unlink(slot);
    release(index, slot);
  }
  return found;
}

std::size_t TimerLists::spare_bytes() const noexcept {
  return slots_.spare_bytes() + closures_.spare_bytes();
}

void TimerLists::trim() {
  free_dropped_heads();
  slots_.trim();
  closures_.trim();
  const std::size_t enough = std::bit_ceil(2 * open_lists_ + fewest_lists);
  if (enough < unfiled_.size()) resize_for_lists(enough);
}

}  // namespace tick::detail
