// Timers in one FIFO list per delay.
// This is Node's structure, and it shows in Node's order, so a heap or wheel of single timers would
// not do. A dropped list's head is kept until room runs out, which makes opening and dropping lists
// free of branches that random delays would mispredict.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include <tick/detail/pool.hpp>
#include <tick/detail/timers/slots.hpp>
#include <tick/handles.hpp>
#include <tick/task_queue.hpp>

namespace tick::detail {

/// With more slots than this, timers no longer fit the cache.
inline constexpr std::size_t cached_timers = 65536;

/// A timer that has been looked up. It stays valid for as long as the timer runs or is not cleared.
struct Timer {
  TimerSlot* operator->() const noexcept { return slot; }
  explicit operator bool() const noexcept { return usually(slot != nullptr); }

  TimerHandle handle() const noexcept { return {slot->tag & ~TimerSlot::below_id, index, delay}; }
  bool is_waiting() const noexcept { return usually(slot->is(TimerSlot::linked)); }
  bool is_running() const noexcept { return slot->is(TimerSlot::running); }
  bool is_referenced() const noexcept { return slot->is(TimerSlot::referenced); }
  bool repeats() const noexcept { return slot->is(TimerSlot::repeats); }
  Instant start() const noexcept { return slot->time; }

  TimerSlot* slot;
  SlotIndex index;
  std::uint32_t delay;
};

template <class F, class Closure = std::decay_t<F>>
concept FitsInSlot = std::is_nothrow_constructible_v<Closure, F> &&
                         sizeof(Closure) <= sizeof(TimerSlot::Callback::storage) &&
                     alignof(void*) % alignof(Closure) == 0;

/// All of the timers' storage but the order among the lists, which TimerStore adds.
class TimerLists : Pinned {
 public:
  /// Names a list across callbacks, which may drop it or give it a new place.
  struct ListRef {
    SlotIndex index;
    std::uint64_t order;
  };

  /// The most calls that may wait in a TimerJournal, each of which may need a list.
  static constexpr std::size_t deferred_calls = 64;

  /// Whether clearing the timer would run user code.
  static bool owns_something(TimerHandle handle) noexcept {
    return (handle.id & has_destructor) != 0;
  }

  bool has_many_lists() const noexcept { return heads_.size() > 32; }
  bool outgrows_cache() const noexcept { return slots_.allocated() > cached_timers; }
  /// Whether the last timers of the lists have left even the largest cache.
  bool has_cold_list_ends() const noexcept {
    return has_many_lists() && slots_.allocated() > 4 * cached_timers;
  }

  // Forced inline, because g++ deletes calls to a function that only prefetches.
  [[gnu::always_inline]] void prefetch_timer(SlotIndex index) const noexcept {
    if (rarely(index >= slots_.limit())) return;
    __builtin_prefetch(&slots_[index]);
    __builtin_prefetch(&slots_[index].list.place);  // A slot may span two cache lines.
  }
  [[gnu::always_inline]] void prefetch_bucket(ListKey key) const noexcept {
    __builtin_prefetch(&buckets_[bucket_of(key)]);
  }
  [[gnu::always_inline]] void prefetch_list(ListKey key) const noexcept {
    prefetch_timer(buckets_[bucket_of(key)]);
  }
  [[gnu::always_inline]] void prefetch_last(ListKey key) const noexcept {
    const SlotIndex list = buckets_[bucket_of(key)];
    if (usually(list != no_slot)) __builtin_prefetch(&slots_[slots_[list].previous].next);
  }
  [[gnu::always_inline]] void prefetch_neighbours(SlotIndex index) const noexcept {
    if (rarely(index >= slots_.limit())) return;
    __builtin_prefetch(&slots_[slots_[index].previous].next);
    __builtin_prefetch(&slots_[slots_[index].next].previous);
  }

  /// Empty if the timer is spent or cleared.
  [[gnu::always_inline]] Timer find(TimerHandle handle) const noexcept {
    if (rarely(handle.slot >= slots_.limit()) || rarely(handle.id == 0)) return {};
    const Timer timer = known(handle);
    if (rarely((timer->tag ^ handle.id) > TimerSlot::below_id)) return {};
    // Tells the compiler, which cannot see it from the table.
    if (timer.slot == nullptr) __builtin_unreachable();
    return timer;
  }
  Timer known(TimerHandle handle) const noexcept {
    return {&slots_[handle.slot], handle.slot, handle.delay};
  }

  /// Ends a timer that is in no list. A running one keeps its closure until it returns.
  [[gnu::always_inline]] void release(Timer timer) noexcept {
    const bool running = timer.is_running();
    timer->tag = 0;
    if (rarely(running)) return;
    if (rarely(timer->callback.kind->destroy != nullptr)) {
      timer->callback.kind->destroy(timer->callback.storage);
    }
    slots_.give_back(timer.index);
  }

  /// Calls `call`, then `rearm` unless the timer was cleared meanwhile, also after a throw. A timer
  /// that is then in no list is spent.
  template <std::invocable Call, std::invocable Rearm>
  [[gnu::always_inline]] auto fire(Timer timer, Call call, Rearm rearm) {
    TimerSlots::prefetch_next_group(*timer.slot);
    timer->set(TimerSlot::running);
    const AtExit finish([&]() __attribute__((always_inline)) {
      timer->unset(TimerSlot::running);
      if (timer->tag != 0) rearm();
      if ((timer->tag & (TimerSlot::linked | TimerSlot::retained)) == 0) release(timer);
    });
    return call();
  }

  [[gnu::always_inline]] void append(SlotIndex list, Timer timer, Instant start) noexcept {
    const std::uint64_t tag = timer->tag;
    const SlotIndex last = std::exchange(slots_[list].previous, timer.index);
    slots_[last].next = timer.index;
    timer->previous = last;
    timer->next = list;
    timer->time = start;
    counts_ += one_waiting + (tag & TimerSlot::referenced);
    timer->tag = tag | TimerSlot::linked;
  }

  /// Takes a timer out of its list, if it is in one. Returns the list if that emptied it.
  [[gnu::always_inline]] SlotIndex unlink(Timer timer) noexcept {
    if (!timer.is_waiting()) return no_slot;
    const SlotIndex previous = timer->previous;
    const SlotIndex next = timer->next;
    const std::uint64_t tag = timer->tag;
    slots_[previous].next = next;
    slots_[next].previous = previous;
    counts_ -= one_waiting + (tag & TimerSlot::referenced);
    timer->tag = tag & ~std::uint64_t{TimerSlot::linked};
    return previous == next ? next : no_slot;
  }

  void set_referenced(Timer timer, bool wanted) noexcept {
    if (timer.is_referenced() == wanted) return;
    timer->tag ^= TimerSlot::referenced;
    if (timer.is_waiting()) wanted ? ++counts_ : --counts_;
  }

  /// The list with this key if it is open, else no_slot.
  SlotIndex list_for(ListKey key) const noexcept {
    const SlotIndex list = head_for(key);
    return list != no_slot && slots_[list].list.order != 0 ? list : no_slot;
  }
  /// The same only if it has no timers.
  SlotIndex empty_list_for(ListKey key) const noexcept {
    const SlotIndex list = list_for(key);
    return list != no_slot && is_empty(list) ? list : no_slot;
  }

  bool is_empty(SlotIndex list) const noexcept { return rarely(slots_[list].next == list); }
  Timer front(SlotIndex list) const noexcept {
    const TimerSlot& head = slots_[list];
    return {&slots_[head.next], head.next, static_cast<std::uint32_t>(head.list.key)};
  }
  /// When the list wants to be looked at; never for no_slot.
  Instant time_of(SlotIndex list) const noexcept {
    return list != no_slot ? slots_[list].time : never;
  }

  ListRef ref(SlotIndex list) const noexcept { return {list, slots_[list].list.order}; }
  bool exists(ListRef list) const noexcept {
    const TimerSlot& head = slots_[list.index];
    return usually(head.is_list() && head.list.order == list.order);
  }

  bool has_lists() const noexcept { return open_lists_ != 0; }
  /// Whether a timer is waiting that keeps the loop alive.
  bool has_referenced() const noexcept { return counts_ % one_waiting != 0; }
  std::size_t size() const noexcept { return counts_ / one_waiting; }

  /// Destroys every timer. Returns whether there were any.
  bool drop_all() noexcept;
  std::size_t spare_bytes() const noexcept;

 protected:
  static constexpr std::size_t headroom = deferred_calls + 2;
  static constexpr std::size_t fewest_lists = 256;

  /// A slot must be available.
  template <Callback F>
  requires FitsInSlot<F>
  [[gnu::always_inline]] TimerHandle place(F&& callback, std::uint32_t delay,
                                           std::uint64_t flags) noexcept {
    using Closure = std::decay_t<F>;
    const std::uint64_t id = ++last_id_ << TimerSlot::id_shift;
    const TimerHandle handle{id | (std::is_trivially_destructible_v<Closure> ? 0 : has_destructor),
                             slots_.take(), delay};
    TimerSlot& timer = slots_[handle.slot];
    TimerSlots::prefetch_next_group(timer);
    timer.tag = id | flags;
    timer.callback.kind = &kind_of<Closure>;
    ::new (timer.callback.storage) Closure(std::forward<F>(callback));
    return handle;
  }

  /// Open or dropped.
  [[gnu::always_inline]] SlotIndex head_for(ListKey key) const noexcept {
    SlotIndex list = buckets_[bucket_of(key)];
    while (usually(list != no_slot) && rarely(slots_[list].list.key != key)) {
      list = slots_[list].list.same_bucket;
    }
    return list;
  }

  /// The slot if `wanted`, else one that nobody reads: a conditional store without a branch.
  [[gnu::always_inline]] TimerSlot& choose(bool wanted, TimerSlot& slot) noexcept {
    TimerSlot* chosen = wanted ? &slot : &scratch_;
    asm("" : "+r"(chosen));  // Keeps the compiler from turning it back into one.
    return *chosen;
  }

  std::size_t list_capacity() const noexcept { return heads_.size() + list_room_; }
  SlotIndex add_head(ListKey key) noexcept;
  void free_dropped_heads() noexcept;
  void resize_for_lists(std::size_t capacity);

  TimerSlots slots_;
  std::size_t list_room_ = 0;
  std::size_t open_lists_ = 0;
  Pool closures_;

 private:
  static constexpr std::uint64_t has_destructor = 1;  // In a handle's id, where a tag has flags.
  static constexpr std::uint64_t one_waiting = std::uint64_t{1} << 32;

  template <std::invocable F>
  static constexpr TimerKind kind_of{
      [](void* closure) { static_cast<void>((*static_cast<F*>(closure))()); },
      std::is_trivially_destructible_v<F> ? nullptr
                                          : +[](void* closure) { static_cast<F*>(closure)->~F(); }};

  std::size_t bucket_of(ListKey key) const noexcept {
    return (key * 0x9E3779B97F4A7C15) >> bucket_shift_;
  }
  void hash(SlotIndex head) noexcept;

  std::uint64_t last_id_ = first_id();
  std::uint64_t counts_ = 0;  // Waiting timers in the high half, the referenced ones in the low.
  std::vector<SlotIndex> heads_;
  std::vector<SlotIndex> buckets_;
  int bucket_shift_ = 0;
  TimerSlot scratch_{};
};

}  // namespace tick::detail
