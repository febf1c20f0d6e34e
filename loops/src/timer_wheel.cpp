#include <tick/timer_wheel.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace tick {
namespace {

using detail::ListRank;
using detail::no_slot;

/// In a head's place, this marks a node's number. Otherwise the place is the heap's.
constexpr std::uint32_t in_wheel = 1U << 31;
/// Searching a bucket, unlike spreading it, does not take the cursor ahead of the present.
constexpr std::size_t longest_search = 8;

std::uint64_t step_of(Instant time) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  return (static_cast<std::uint64_t>(time.count()) ^ sign) >> 20;
}

}  // namespace

void TimerWheel::reserve(const Heads& heads, std::size_t lists) {
  std::vector<Node> old(buckets + lists);
  reached_.reserve(heads, lists);
  old.swap(nodes_);
  occupied_ = {};
  for (std::uint32_t node = 0; node < buckets; ++node) nodes_[node] = {{}, node, node};
  for (auto node = static_cast<std::uint32_t>(nodes_.size()); node-- > buckets;) free(node);
  for (std::uint32_t bucket = 0; bucket < buckets && !old.empty(); ++bucket) {
    for (std::uint32_t node = old[bucket].next; node != bucket; node = old[node].next) {
      insert(heads, old[node].rank.list);
    }
  }
}

void TimerWheel::insert(const Heads& heads, SlotIndex list) noexcept {
  const ListRank rank = ListRank::of(heads, list);
  if (first_ != no_slot && rank < ListRank::of(heads, first_)) first_ = list;
  if (step_of(rank.time) <= cursor_) return reached_.add(heads, list, true);
  const std::uint32_t node = std::exchange(free_, nodes_[free_].next);
  nodes_[node].rank = rank;
  heads[list].list.place = in_wheel | node;
  link(node);
}

void TimerWheel::erase(const Heads& heads, SlotIndex list) noexcept {
  if (list == first_) first_ = no_slot;
  const std::uint32_t place = heads[list].list.place;
  if ((place & in_wheel) == 0) return reached_.remove(heads, list, true);
  const std::uint32_t node = place & ~in_wheel;
  const std::uint32_t previous = nodes_[node].previous;
  const std::uint32_t next = nodes_[node].next;
  nodes_[previous].next = next;
  nodes_[next].previous = previous;
  // If the two are one, it is the bucket's own node.
  occupied_[next / 64 % levels] &= ~(std::uint64_t{previous == next} << next % 64);
  free(node);
}

void TimerWheel::move(const Heads& heads, SlotIndex list) noexcept {
  erase(heads, list);
  insert(heads, list);
}

void TimerWheel::link(std::uint32_t node) noexcept {
  const std::uint64_t step = step_of(nodes_[node].rank.time);
  const auto level = static_cast<std::uint32_t>(std::bit_width(step ^ cursor_) - 1) / 6;
  const auto digit = static_cast<std::uint32_t>(step >> 6 * level) % 64;
  const std::uint32_t bucket = 64 * level + digit;
  const std::uint32_t next = std::exchange(nodes_[bucket].next, node);
  nodes_[next].previous = node;
  nodes_[node].previous = bucket;
  nodes_[node].next = next;
  occupied_[level] |= std::uint64_t{1} << digit;
}

void TimerWheel::free(std::uint32_t node) noexcept {
  nodes_[node].next = std::exchange(free_, node);
}

detail::SlotIndex TimerWheel::find_first(const Heads& heads) noexcept {
  if (const SlotIndex reached = reached_.first(heads); reached != no_slot) return reached;
  const auto* level = std::ranges::find_if(occupied_, [](std::uint64_t bits) { return bits != 0; });
  if (level == occupied_.end()) {
    cursor_ = 0;
    return no_slot;
  }
  const auto bucket =
      static_cast<std::uint32_t>(64 * (level - occupied_.begin()) + std::countr_zero(*level));
  ListRank least = nodes_[nodes_[bucket].next].rank;
  std::size_t count = 0;
  for (std::uint32_t node = nodes_[bucket].next; node != bucket; node = nodes_[node].next) {
    least = std::min(least, nodes_[node].rank);
    ++count;
  }
  if (count > longest_search) {
    cursor_ = step_of(least.time);
    spread(heads, bucket);
  }
  return least.list;
}

void TimerWheel::spread(const Heads& heads, std::uint32_t bucket) noexcept {
  std::uint32_t node = nodes_[bucket].next;
  nodes_[bucket].previous = nodes_[bucket].next = bucket;
  occupied_[bucket / 64] &= ~(std::uint64_t{1} << bucket % 64);
  while (node != bucket) {
    const std::uint32_t moved = std::exchange(node, nodes_[node].next);
    if (step_of(nodes_[moved].rank.time) != cursor_) {
      link(moved);
    } else {
      reached_.add(heads, nodes_[moved].rank.list, true);
      free(moved);
    }
  }
}

}  // namespace tick
