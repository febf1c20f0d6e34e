#include <tick/eager_heap.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace tick {
namespace {

using detail::ListRank;

constexpr std::size_t children = 4;

}  // namespace

void EagerHeap::reserve(const Heads& /*heads*/, std::size_t lists) {
  std::vector<ListRank> heap;
  heap.reserve(lists);
  heap.assign(heap_.begin(), heap_.end());
  heap_ = std::move(heap);
}

void EagerHeap::insert(const Heads& heads, SlotIndex list) noexcept {
  heap_.emplace_back();
  fill(heads, heap_.size() - 1, ListRank::of(heads, list));
}

void EagerHeap::erase(const Heads& heads, SlotIndex list) noexcept {
  const ListRank last = heap_.back();
  heap_.pop_back();
  if (last.list != list) fill(heads, heads[list].list.place, last);
}

void EagerHeap::move(const Heads& heads, SlotIndex list) noexcept {
  fill(heads, heads[list].list.place, ListRank::of(heads, list));
}

// Moves the hole up or down to where `rank` belongs.
void EagerHeap::fill(const Heads& heads, std::size_t hole, ListRank rank) noexcept {
  ListRank* const heap = heap_.data();
  const auto put = [&](const ListRank& entry) {
    heap[hole] = entry;
    heads[entry.list].list.place = static_cast<std::uint32_t>(hole);
  };
  const std::size_t start = hole;
  for (; hole != 0 && rank < heap[(hole - 1) / children]; hole = (hole - 1) / children) {
    put(heap[(hole - 1) / children]);
  }
  for (std::size_t least = hole * children + 1; hole >= start && least < heap_.size();
       least = hole * children + 1) {
    const std::size_t end = std::min(least + children, heap_.size());
    for (std::size_t child = least + 1; child < end; ++child) {
      least = heap[child] < heap[least] ? child : least;
    }
    if (rank < heap[least]) break;
    put(heap[least]);
    hole = least;
  }
  put(rank);
}

}  // namespace tick
