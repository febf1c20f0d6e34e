#include <tick/lazy_heap.hpp>

#include <algorithm>

namespace tick {
namespace {

using detail::ListRank;

constexpr auto later = [](const ListRank& one, const ListRank& other) { return other < one; };

}  // namespace

void LazyHeap::reserve(const Heads& heads, std::size_t lists) {
  std::vector<SlotIndex> unfiled(lists + 1);  // add() writes one past the last.
  std::vector<ListRank> heap;
  heap.reserve(2 * lists);
  sweep(heads);
  std::copy_n(unfiled_.begin(), unfiled_count_, unfiled.begin());
  heap.assign(heap_.begin(), heap_.end());
  unfiled_ = std::move(unfiled);
  heap_ = std::move(heap);
}

void LazyHeap::move(const Heads& heads, SlotIndex list) noexcept {
  if (heads[list].list.place == 0 && heap_[0].list == list) {
    replace_first(ListRank::of(heads, list));
  } else {
    add(heads, list, true);
  }
}

void LazyHeap::forget_dropped(const Heads& heads) noexcept {
  std::size_t kept = 0;
  for (std::size_t place = 0; place < unfiled_count_; ++place) {
    unfiled_[kept] = unfiled_[place];
    kept += static_cast<std::size_t>(heads[unfiled_[place]].list.order != 0);
  }
  unfiled_count_ = kept;
}

void LazyHeap::replace_first(ListRank rank) noexcept {
  std::size_t parent = 0;
  for (std::size_t child = 1; child < heap_.size(); child = 2 * parent + 1) {
    if (child + 1 < heap_.size())
      child += static_cast<std::size_t>(heap_[child + 1] < heap_[child]);
    if (rank < heap_[child]) break;
    heap_[std::exchange(parent, child)] = heap_[child];
  }
  heap_[parent] = rank;
}

void LazyHeap::sweep(const Heads& heads) noexcept {
  std::erase_if(heap_, [&](const ListRank& rank) { return !rank.is_current(heads); });
  std::ranges::make_heap(heap_, later);
  sweep_above_ = 2 * (heap_.size() + unfiled_count_) + 64;
}

detail::SlotIndex LazyHeap::file_lists(const Heads& heads) noexcept {
  if (heap_.size() + unfiled_count_ > std::min(sweep_above_, heap_.capacity())) sweep(heads);
  for (std::size_t place = 0; place < unfiled_count_; ++place) {
    detail::TimerSlot& head = heads[unfiled_[place]];
    head.list.place = 0;
    if (head.list.order == 0) continue;
    heap_.push_back(ListRank::of(heads, unfiled_[place]));
    std::ranges::push_heap(heap_, later);
  }
  unfiled_count_ = 0;
  while (!heap_.empty() && !heap_[0].is_current(heads)) {
    const ListRank last = heap_.back();
    heap_.pop_back();
    if (!heap_.empty()) replace_first(last);
  }
  return heap_.empty() ? detail::no_slot : heap_[0].list;
}

}  // namespace tick
