// Storage for timers and their lists: slots that never move, named by 32-bit indices.
// Free slots are bits in a map rather than a linked list, so that taking one is never a cache miss
// that the next must wait for, however cancellation has shuffled them.
// Each timer call looks up several slots, so an index counts words rather than slots, and a page's
// entry in the table is where index 0 would lie. A look-up is then one shift and one load.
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

/// What a list is found by. Its low half is the delay of the list's timers, in milliseconds.
using ListKey = std::uint64_t;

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
    first_for_rules = 32,  // These two mean what a loop's timer rules say.
    second_for_rules = 64,
  };

  // Above the flags, a tag has the nesting level and then the id.
  static constexpr int nesting_shift = 7;
  static constexpr unsigned deepest_nesting = 7;
  static constexpr int id_shift = 10;
  static constexpr std::uint64_t below_id = (1 << id_shift) - 1;

  struct Callback {
    const TimerKind* kind;
    alignas(void*) std::byte storage[16];
  };

  struct List {
    /// Breaks ties between equal times. Unique, so it also names this list; 0 once it is dropped.
    std::uint64_t order;
    ListKey key;
    SlotIndex same_bucket;
    std::uint32_t place;  // The TimerOrder's to use. 0 in a new head.
  };

  bool is(Flag flag) const { return (tag & flag) != 0; }
  void set(Flag flag) { tag |= flag; }
  void unset(Flag flag) { tag &= ~std::uint64_t{flag}; }
  bool is_list() const { return tag == list_tag; }

  static constexpr std::uint64_t list_tag = first_for_rules;  // No timer has the id 0.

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
  /// For any index below limit() that some loop gave out. One that was trimmed is a free slot.
  [[gnu::always_inline]] TimerSlot& operator[](SlotIndex index) const noexcept {
    return *std::bit_cast<TimerSlot*>(origins_[index / page_words] + index * word_bytes);
  }

  /// Groups are reused last freed first, so a burst goes through them upwards or downwards.
  [[gnu::always_inline]] static void prefetch_next_group(const TimerSlot& slot) noexcept {
    constexpr std::ptrdiff_t group_bytes = group_words * word_bytes;
    prefetch_beyond(&slot, group_bytes);
    prefetch_beyond(&slot, -group_bytes);
  }

  std::size_t available() const noexcept { return available_; }
  std::size_t allocated() const noexcept { return allocated_; }
  /// Every index in use is reached from 0 by after() before limit().
  SlotIndex limit() const noexcept { return limit_; }
  static SlotIndex after(SlotIndex index) noexcept {
    const bool ends_group = index % group_words == (group_slots - 1) * slot_words;
    return ends_group ? (index | (group_words - 1)) + 1 : index + slot_words;
  }

  void grow();

  /// One must be available.
  SlotIndex take() noexcept {
    const std::uint32_t group = open_groups_[open_count_ - 1];
    const std::uint64_t bits = free_bits_[group];
    free_bits_[group] = bits & (bits - 1);
    open_count_ -= static_cast<std::uint32_t>(free_bits_[group] == 0);
    --available_;
    return group * group_words + __builtin_ctzll(bits) * slot_words;
  }

  void give_back(SlotIndex index) noexcept {
    const std::uint32_t group = index / group_words;
    const std::uint64_t bits = free_bits_[group];
    if (bits == 0) open_groups_[open_count_++] = group;
    free_bits_[group] = bits | std::uint64_t{1} << index % group_words / slot_words;
    ++available_;
  }

  /// Leaves out what the last trim could not free.
  std::size_t spare_bytes() const noexcept {
    const bool pinned = available_ < allocated_;
    return (available_ - (pinned ? std::min(available_, kept_by_trim_) : 0)) * sizeof(TimerSlot);
  }
  void trim() noexcept;

 private:
  static constexpr std::size_t word_bytes = 8;
  static constexpr std::uint32_t slot_words = sizeof(TimerSlot) / word_bytes;
  static constexpr std::uint32_t page_words = Pages::page_bytes / word_bytes;
  // A group is the slots that share a word of free bits. What it leaves over makes room for the
  // page's header.
  static constexpr std::uint32_t group_words = 256;
  static constexpr std::uint32_t group_slots =
      (group_words - sizeof(Pages::Header) / word_bytes) / slot_words;
  static constexpr std::uint32_t page_groups = page_words / group_words;
  static constexpr std::uint32_t page_slots = page_groups * group_slots;
  static constexpr std::uint64_t all_free = (std::uint64_t{1} << group_slots) - 1;

  void place(std::size_t page, const void* first_slot) noexcept;
  bool is_trimmed(std::size_t page) const noexcept;
  TimerSlot& first_of(std::size_t page) const noexcept {
    return (*this)[static_cast<SlotIndex>(page * page_words)];
  }

  Pages pages_;
  std::vector<std::uintptr_t> origins_;

  std::vector<std::uint64_t> free_bits_;
  std::vector<std::uint32_t> open_groups_;  // A stack of the groups with a free slot.
  SlotIndex limit_ = 0;
  std::uint32_t open_count_ = 0;  // As wide as the next, g++ would update both in one slow vector.
  std::size_t available_ = 0;
  std::size_t allocated_ = 0;
  std::size_t kept_by_trim_ = 0;
  std::size_t first_gap_ = 0;  // No page before this one is trimmed.
};

}  // namespace tick::detail
