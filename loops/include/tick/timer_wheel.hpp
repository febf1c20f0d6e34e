// A TimerOrder as a hierarchical wheel: adding and removing a list take constant time.
// Time is counted in steps of about a millisecond, and a list's level is the highest six-bit digit
// in which its step differs from the cursor's. A loop needs the exact first list, not only its
// bucket. So a small first bucket is searched, a large one is spread over the levels below, and
// lists that the cursor has reached wait in a heap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <tick/eager_heap.hpp>

namespace tick {

class TimerWheel {
  using Heads = detail::TimerSlots;
  using SlotIndex = detail::SlotIndex;

 public:
  void reserve(const Heads& heads, std::size_t lists);

  void add(const Heads& heads, SlotIndex list, bool wanted) noexcept {
    if (wanted) insert(heads, list);
  }
  void remove(const Heads& heads, SlotIndex list, bool wanted) noexcept {
    if (wanted) erase(heads, list);
  }
  void move(const Heads& heads, SlotIndex list) noexcept;
  static void forget_dropped(const Heads& /*heads*/) noexcept {}

  SlotIndex first(const Heads& heads) noexcept {
    return first_ != detail::no_slot ? first_ : first_ = find_first(heads);
  }

 private:
  static constexpr std::uint32_t levels = 8;
  static constexpr std::uint32_t buckets = levels * 64;

  /// The first `buckets` nodes each begin a bucket's circular chain.
  struct Node {
    detail::ListRank rank;
    std::uint32_t previous;
    std::uint32_t next;
  };

  void insert(const Heads& heads, SlotIndex list) noexcept;
  void erase(const Heads& heads, SlotIndex list) noexcept;
  void link(std::uint32_t node) noexcept;
  void free(std::uint32_t node) noexcept;
  SlotIndex find_first(const Heads& heads) noexcept;
  void spread(const Heads& heads, std::uint32_t bucket) noexcept;

  std::vector<Node> nodes_;
  std::uint32_t free_ = 0;  // Linked by `next`.
  std::uint64_t cursor_ = 0;
  std::array<std::uint64_t, levels> occupied_{};
  EagerHeap reached_;
  SlotIndex first_ = detail::no_slot;  // Or not known.
};

}  // namespace tick
