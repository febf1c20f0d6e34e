// Timers in one FIFO list per delay, and the lists in order of time.
// This is Node's structure, and it shows in Node's order, so a plain heap or wheel would not do.
// Most timers are cleared long before they are due, so a list joins the heap only when somebody
// asks which is first. The variants decide what a list's time and order are, and when it is
// dropped.
// A dropped list's head is kept until room runs out, which makes opening and dropping lists free of
// branches that random delays would mispredict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include <tick/detail/pool.hpp>
#include <tick/detail/timer_slots.hpp>
#include <tick/handles.hpp>
#include <tick/task_queue.hpp>

namespace tick::detail {

constexpr std::chrono::nanoseconds from_ms(std::uint32_t delay) {
  return std::chrono::milliseconds(delay);
}

class TimerLists : Pinned {
 public:
  /// Names a list across callbacks, which may drop it or give it a new place.
  struct ListRef {
    SlotIndex index;
    std::uint64_t order;
  };

  TimerSlot& operator[](SlotIndex index) const noexcept { return slots_[index]; }

  /// The most calls that may wait in a TimerJournal, each of which may need a list.
  static constexpr std::size_t deferred_calls = 64;

  /// After this, a timer and the lists of every deferred call and of a running interval can be
  /// added without failing.
  [[gnu::always_inline]] void make_room() {
    if (slots_.available() <= headroom || list_room_ < headroom) [[unlikely]] {
      grow();
    }
  }

  /// Makes a timer that is in no list yet, and room for its list.
  template <Callback F>
  [[gnu::always_inline]] TimerHandle create(F&& callback, std::uint32_t delay,
                                            std::uint64_t flags) {
    using Closure = std::decay_t<F>;
    constexpr bool is_small = sizeof(Closure) <= sizeof(TimerSlot::Callback::storage);
    constexpr bool is_aligned = alignof(Closure) <= alignof(void*);
    if constexpr (is_small && is_aligned && std::is_nothrow_constructible_v<Closure, F>) {
      make_room();
      const std::uint64_t id = ++last_id_ << TimerSlot::id_shift;
      const TimerHandle handle{
          id | (std::is_trivially_destructible_v<Closure> ? 0 : has_destructor), slots_.take(),
          delay};
      TimerSlot& timer = slots_[handle.slot];
      TimerSlots::prefetch_next_group(timer);
      timer.tag = id | flags;
      timer.callback.kind = &kind_of<Closure>;
      ::new (timer.callback.storage) Closure(std::forward<F>(callback));
      return handle;
    } else {
      return create(Pooled<Closure>(closures_, std::forward<F>(callback)), delay, flags);
    }
  }

  /// Whether clearing the timer would run user code.
  static bool owns_something(TimerHandle handle) noexcept {
    return (handle.id & has_destructor) != 0;
  }

  bool has_many_lists() const noexcept { return heads_.size() > 32; }
  bool outgrows_cache() const noexcept { return slots_.allocated() > 65536; }

  // Forced inline, because g++ deletes calls to a function that only prefetches.
  [[gnu::always_inline]] void prefetch_timer(SlotIndex index) const noexcept {
    if (rarely(index >= slots_.limit())) return;
    __builtin_prefetch(&slots_[index]);
    __builtin_prefetch(&slots_[index].list.shared);  // A slot may span two cache lines.
  }

  [[gnu::always_inline]] void prefetch_bucket(std::uint32_t delay) const noexcept {
    __builtin_prefetch(&buckets_[bucket_of(delay)]);
  }
  [[gnu::always_inline]] void prefetch_list(std::uint32_t delay) const noexcept {
    prefetch_timer(buckets_[bucket_of(delay)]);
  }
  [[gnu::always_inline]] void prefetch_neighbours(SlotIndex index) const noexcept {
    if (rarely(index >= slots_.limit())) return;
    __builtin_prefetch(&slots_[slots_[index].previous].next);
    __builtin_prefetch(&slots_[slots_[index].next].previous);
  }

  /// Null if the timer is spent or cleared.
  TimerSlot* find(TimerHandle handle) const noexcept {
    if (rarely(handle.slot >= slots_.limit()) || rarely(handle.id == 0)) return nullptr;
    TimerSlot& timer = slots_[handle.slot];
    if (rarely((timer.tag ^ handle.id) > TimerSlot::all_flags)) return nullptr;
    // Tells the compiler, which cannot see it from the table.
    if (std::bit_cast<std::uintptr_t>(&timer) == 0) __builtin_unreachable();
    return &timer;
  }

  TimerHandle handle_of(SlotIndex timer, std::uint32_t delay) const noexcept {
    return {slots_[timer].tag & ~std::uint64_t{TimerSlot::all_flags}, timer, delay};
  }

  /// Ends a timer that is in no list. A running one keeps its closure until it returns.
  [[gnu::always_inline]] void release(SlotIndex index, TimerSlot& timer) noexcept {
    const bool running = timer.is(TimerSlot::running);
    timer.tag = 0;
    if (rarely(running)) return;
    if (rarely(timer.callback.kind->destroy != nullptr))
      timer.callback.kind->destroy(timer.callback.storage);
    slots_.give_back(index);
  }

  /// Runs a timer, then `rearm` unless it was cleared meanwhile, also after a throw. A timer that
  /// is then in no list is spent.
  template <std::invocable Call, std::invocable Rearm>
  [[gnu::always_inline]] auto fire(SlotIndex index, TimerSlot& timer, Call call, Rearm rearm) {
    TimerSlots::prefetch_next_group(timer);
    timer.tag |= TimerSlot::running;
    const AtExit finish([&]() __attribute__((always_inline)) {
      timer.tag &= ~std::uint64_t{TimerSlot::running};
      if (timer.tag != 0) rearm();
      if ((timer.tag & (TimerSlot::linked | TimerSlot::retained)) == 0) release(index, timer);
    });
    return call();
  }

  [[gnu::always_inline]] void append(SlotIndex list, SlotIndex index, TimerSlot& timer,
                                     Instant start) noexcept {
    const std::uint64_t tag = timer.tag;
    const SlotIndex last = std::exchange(slots_[list].previous, index);
    slots_[last].next = index;
    timer.previous = last;
    timer.next = list;
    timer.time = start;
    referenced_ += tag & TimerSlot::referenced;
    timer.tag = tag | TimerSlot::linked;
  }

  /// Takes a timer out of its list, if it is in one. Returns the list if that emptied it.
  [[gnu::always_inline]] SlotIndex unlink(TimerSlot& timer) noexcept {
    if (rarely(!timer.is(TimerSlot::linked))) return no_slot;
    return unlink_after(slots_[timer.previous], timer);
  }

  /// The same for a caller who knows the slot before the timer, such as its list's head.
  [[gnu::always_inline]] SlotIndex unlink_after(TimerSlot& before, TimerSlot& timer) noexcept {
    const SlotIndex previous = timer.previous;
    const SlotIndex next = timer.next;
    const std::uint64_t tag = timer.tag;
    before.next = next;
    slots_[next].previous = previous;
    referenced_ -= tag & TimerSlot::referenced;
    timer.tag = tag & ~std::uint64_t{TimerSlot::linked};
    return previous == next ? next : no_slot;
  }

  void set_referenced(TimerSlot& timer, bool wanted) noexcept {
    if (timer.is(TimerSlot::referenced) == wanted) return;
    timer.tag ^= TimerSlot::referenced;
    if (timer.is(TimerSlot::linked)) wanted ? ++referenced_ : --referenced_;
  }

  /// The shared list for a delay if it has no timers, or no_slot.
  SlotIndex empty_list_for(std::uint32_t delay) const noexcept {
    const SlotIndex list = head_for(delay);
    return list != no_slot && slots_[list].list.order != 0 && slots_[list].next == list ? list
                                                                                        : no_slot;
  }

  /// The shared list for a delay. Only a new one takes the time and the order, which is never 0.
  [[gnu::always_inline]] SlotIndex open_list(std::uint32_t delay, Instant time,
                                             std::uint64_t order) noexcept {
    SlotIndex index = head_for(delay);
    if (rarely(index == no_slot)) index = add_head(delay, true);
    // With few delays in use a list is open nearly always, and the branch is the cheaper way.
    if (has_many_lists() || slots_[index].list.order == 0) open(index, time, order);
    return index;
  }

  /// A list that open_list() will never return.
  SlotIndex open_own_list(std::uint32_t delay, Instant time, std::uint64_t order) noexcept {
    const SlotIndex index = add_head(delay, false);
    open(index, time, order);
    return index;
  }

  /// The list must be empty.
  void drop_list(SlotIndex index) noexcept {
    slots_[index].list.order = 0;
    --open_lists_;
  }

  /// unlink() for a timer that is in a list, which is dropped if `may_drop` and that emptied it.
  /// Returns whether it was.
  [[gnu::always_inline]] bool unlink_and_drop(TimerSlot& timer, bool may_drop) noexcept {
    const SlotIndex next = timer.next;
    const bool drop = static_cast<int>(timer.previous == next) & static_cast<int>(may_drop);
    TimerSlot& dropped = choose(drop, slots_[next]);
    unlink(timer);
    dropped.list.order = 0;
    open_lists_ -= static_cast<std::size_t>(drop);
    return drop;
  }

  /// Gives a list a new place among the lists.
  void move_list(SlotIndex index, Instant time, std::uint64_t order) noexcept;

  /// The list with the lowest time, then the lowest order; no_slot if there is none.
  SlotIndex first_list() noexcept {
    if (unfiled_count_ == 0 && !heap_.empty() && exists({heap_[0].list, heap_[0].order})) {
      return heap_[0].list;
    }
    return file_lists();
  }

  ListRef ref(SlotIndex list) const noexcept { return {list, slots_[list].list.order}; }

  bool exists(ListRef list) const noexcept {
    const TimerSlot& head = slots_[list.index];
    return head.is_list() && head.list.order == list.order;
  }

  bool has_lists() const noexcept { return open_lists_ != 0; }
  /// Whether a timer is waiting that keeps the loop alive.
  bool has_referenced() const noexcept { return referenced_ != 0; }
  /// Counts the waiting timers, slowly.
  std::size_t size() const noexcept;

  /// Destroys every timer. Returns whether there were any.
  bool drop_all() noexcept;
  std::size_t spare_bytes() const noexcept;
  void trim();

 private:
  /// Stale once its list has gone or has another order.
  struct HeapEntry {
    Instant time;
    std::uint64_t order;
    SlotIndex list;
  };

  static constexpr std::size_t headroom = deferred_calls + 2;
  static constexpr std::uint64_t has_destructor = 1;  // In a handle's id, where a tag has flags.

  template <std::invocable F>
  static constexpr TimerKind kind_of{
      [](void* closure) { static_cast<void>((*static_cast<F*>(closure))()); },
      std::is_trivially_destructible_v<F> ? nullptr
                                          : +[](void* closure) { static_cast<F*>(closure)->~F(); }};

  std::size_t bucket_of(std::uint32_t delay) const noexcept {
    return (delay * 0x9E3779B9U) >> bucket_shift_;
  }

  [[gnu::always_inline]] SlotIndex head_for(std::uint32_t delay) const noexcept {
    SlotIndex list = buckets_[bucket_of(delay)];
    while (usually(list != no_slot) && rarely(slots_[list].list.delay != delay)) {
      list = slots_[list].list.same_bucket;
    }
    return list;
  }

  /// Does nothing to a list that is open.
  [[gnu::always_inline]] void open(SlotIndex index, Instant time, std::uint64_t order) noexcept {
    TimerSlot& head = slots_[index];
    const auto is_new = static_cast<std::uint32_t>(head.list.order == 0);
    unfiled_[unfiled_count_] = index;
    unfiled_count_ += is_new & static_cast<std::uint32_t>(!head.list.unfiled);
    open_lists_ += is_new;
    TimerSlot& target = choose(is_new != 0, head);
    target.time = time;
    target.list.order = order;
    target.list.unfiled = true;
  }

  /// The slot if `wanted`, else one that nobody reads: a conditional store without a branch.
  [[gnu::always_inline]] TimerSlot& choose(bool wanted, TimerSlot& slot) noexcept {
    TimerSlot* chosen = wanted ? &slot : &scratch_;
    asm("" : "+r"(chosen));  // Keeps the compiler from turning it back into one.
    return *chosen;
  }

  SlotIndex add_head(std::uint32_t delay, bool shared) noexcept;
  void hash(SlotIndex head) noexcept;
  void free_dropped_heads() noexcept;
  void grow();
  void resize_for_lists(std::size_t capacity);
  SlotIndex file_lists() noexcept;
  void sift_down_first() noexcept;

  TimerSlots slots_;
  std::uint64_t last_id_ = first_id();
  std::size_t referenced_ = 0;
  // The next four are sized together, so that only make_room() allocates.
  std::vector<SlotIndex> heads_;
  std::vector<SlotIndex> buckets_;
  std::vector<SlotIndex> unfiled_;
  std::vector<HeapEntry> heap_;
  std::size_t list_room_ = 0;
  std::size_t open_lists_ = 0;
  std::uint32_t unfiled_count_ = 0;
  int bucket_shift_ = 0;
  TimerSlot scratch_{};
  Pool closures_;
};

}  // namespace tick::detail
