// Storage for timers and their lists: slots that never move, named by 32-bit indices.
// Free slots are bits in a map rather than a linked list, so that taking one is never a cache miss
// that the next must wait for, however cancellation has shuffled them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <tick/clock.hpp>
#include <tick/detail/pages.hpp>

namespace tick::detail {

using SlotIndex = std::uint32_t;
inline constexpr SlotIndex no_slot = ~SlotIndex{};

struct TimerKind {
  void (*call)(void*);
  void (*destroy)(void*);  // Null when there is nothing to do.
};

/// A timer, or the head of a circular list of timers.
struct TimerSlot {
  enum Flag : std::uint64_t {
    referenced = 1,
    repeats = 2,
    retained = 4,
    linked = 8,
    running = 16,
    own_list = 32,  // Its list is not the one that others with its delay share.
    has_run = 64,
    nesting_shift = 7,
    nesting = 7 << nesting_shift,
    id_shift = 10,
    all_flags = (1 << id_shift) - 1,
  };

  struct Callback {
    const TimerKind* kind;
    alignas(void*) std::byte storage[16];
  };

  struct List {
    /// Breaks ties between equal times. Unique, so it also names this list; 0 once it is dropped.
    std::uint64_t order;
    std::uint32_t delay;
    SlotIndex same_bucket;
    bool unfiled;
    bool shared;
  };

  bool is(Flag flag) const { return (tag & flag) != 0; }
  bool is_list() const { return tag == list_tag; }

  static constexpr std::uint64_t list_tag = own_list;  // No timer has the id 0.

  std::uint64_t tag;  // A timer's id and flags; 0 in a free slot.
  Instant time;       // A timer's start, or when a list wants to be looked at.
  SlotIndex previous;
  SlotIndex next;
  union {
    Callback callback;
    List list;
  };
};

class TimerSlots : Pinned {
 public:
  TimerSlots() = default;
  ~TimerSlots();
  TimerSlot& operator[](SlotIndex index) const noexcept {
    return chunks_[index / chunk_indices][index % chunk_indices];
  }

  /// For an index that some loop gave out, and may be stale or foreign.
  TimerSlot* find(SlotIndex index) const noexcept {
    return usually(in_range(index) && chunks_[index / chunk_indices] != nullptr) ? &(*this)[index]
                                                                                 : nullptr;
  }

  bool in_range(SlotIndex index) const noexcept { return index < limit_; }

  /// For an index in range, even one whose chunk has been trimmed.
  [[gnu::always_inline]] void prefetch(SlotIndex index, std::size_t offset) const noexcept {
    const auto chunk = std::bit_cast<std::uintptr_t>(chunks_[index / chunk_indices]);
    __builtin_prefetch(
        std::bit_cast<void*>(chunk + index % chunk_indices * sizeof(TimerSlot) + offset));
  }

  std::size_t available() const noexcept { return available_; }
  std::size_t allocated() const noexcept { return allocated_; }
  /// Every index in use is reached from 0 by after() before limit().
  std::size_t limit() const noexcept { return limit_; }
  static SlotIndex after(SlotIndex index) noexcept {
    return (index + 1) % chunk_indices < chunk_slots ? index + 1
                                                     : (index | (chunk_indices - 1)) + 1;
  }
  void grow();

  /// One must be available.
  SlotIndex take() noexcept {
    const std::uint32_t group = open_groups_[open_count_ - 1];
    const std::uint64_t bits = free_bits_[group];
    free_bits_[group] = bits & (bits - 1);
    open_count_ -= static_cast<std::uint32_t>(free_bits_[group] == 0);
    --available_;
    return group * group_slots + std::countr_zero(bits);
  }

  void give_back(SlotIndex index) noexcept {
    const std::uint32_t group = index / group_slots;
    const std::uint64_t bits = free_bits_[group];
    if (bits == 0) open_groups_[open_count_++] = group;
    free_bits_[group] = bits | std::uint64_t{1} << index % group_slots;
    ++available_;
  }

  /// Leaves out what the last trim could not free.
  std::size_t spare_bytes() const noexcept {
    const bool pinned = available_ < allocated_;
    return (available_ - (pinned ? std::min(available_, kept_by_trim_) : 0)) * sizeof(TimerSlot);
  }
  void trim() noexcept;

 private:
  static constexpr std::uint32_t group_slots = 64;
  // A chunk is a page. It has more indices than slots, so that finding a slot is only a shift.
  static constexpr std::uint32_t chunk_indices = 512;
  static constexpr std::uint32_t chunk_groups = chunk_indices / group_slots;
  static constexpr std::uint32_t chunk_slots =
      (Pages::page_bytes - sizeof(Pages::Header)) / sizeof(TimerSlot);

  /// The free bits of a group in a chunk that is wholly free.
  static std::uint64_t all_free(std::size_t group) noexcept;

  Pages pages_;
  std::vector<TimerSlot*> chunks_;  // Null where trimmed.

  std::vector<std::uint64_t> free_bits_;
  std::vector<std::uint32_t> open_groups_;  // A stack of the groups with a free slot.
  SlotIndex limit_ = 0;
  std::uint32_t open_count_ = 0;  // As wide as the next, g++ would update both in one slow vector.
  std::size_t available_ = 0;
  std::size_t allocated_ = 0;
  std::size_t kept_by_trim_ = 0;
  std::size_t first_gap_ = 0;  // No chunk before this one is null.
};

}  // namespace tick::detail
