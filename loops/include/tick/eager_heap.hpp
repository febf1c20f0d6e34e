// The TimerOrder of libuv and Asio: a heap that is put right at every change. Each head knows its
// position in it. Four children to a parent halve the moves, each of which writes to a head.
#pragma once

#include <cstddef>
#include <vector>

#include <tick/detail/timers/list_rank.hpp>

namespace tick {

class EagerHeap {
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

  SlotIndex first(const Heads& /*heads*/) const noexcept {
    return heap_.empty() ? detail::no_slot : heap_[0].list;
  }

 private:
  void insert(const Heads& heads, SlotIndex list) noexcept;
  void erase(const Heads& heads, SlotIndex list) noexcept;
  void fill(const Heads& heads, std::size_t hole, detail::ListRank rank) noexcept;

  std::vector<detail::ListRank> heap_;
};

}  // namespace tick
