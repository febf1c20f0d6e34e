// How producers and a loop agree that no post is left waiting while the loop sleeps or after it
// has gone. It takes its atomics as a parameter, so that a model checker can run this very code.
//
//   producer: enter the gate (a full barrier), read the sleeper, push, leave the gate
//   loop:     write the sleeper, fence, read every gate that is not parked
//
// So either the producer sees that the loop is asleep or closed, or the loop sees the gate busy or
// moved on. The gate doubles as a lock between threads that share one Remote.
//
// A producer that finds its gate parked lists it and raises the notice (a full barrier) before it
// reads the sleeper. The loop reads the notice along with the gates.
//
// The barrier is most of a post's cost, so a thread that floods a gate gets a lease on it:
//
//   holder:   mark its seat, read whether the lease is recalled, push, leave, unmark the seat
//   any other: recall it, make every thread pass a barrier, read the seat
//
// So either the holder sees the recall, or the other sees it inside. The loop ends every lease
// before it sleeps, and so does whoever else wants the gate.
#pragma once

#include <array>
#include <atomic>
#include <concepts>
#include <cstdint>

#include <tick/detail/support.hpp>

namespace tick::detail {

inline constexpr std::size_t cache_line = 64;

template <class A>
concept AtomicsPolicy = requires(typename A::Word& word, std::uint64_t value) {
  { A::load_acquire(word) } -> std::same_as<std::uint64_t>;
  { A::load_seq_cst(word) } -> std::same_as<std::uint64_t>;
  A::store_release(word, value);
  { A::replace_seq_cst(word, value, value) } -> std::same_as<bool>;
  A::fence();
  A::yield();
  // Together these two are a fence in both threads. The second works if the third has said so.
  A::compiler_fence();
  A::fence_every_thread();
  { A::can_fence_every_thread() } -> std::same_as<bool>;
};

struct RealAtomics {
  using Word = std::atomic<std::uint64_t>;
  static std::uint64_t load_acquire(const Word& word) {
    return word.load(std::memory_order_acquire);
  }
  static std::uint64_t load_seq_cst(const Word& word) { return word.load(); }
  static void store_release(Word& word, std::uint64_t value) {
    word.store(value, std::memory_order_release);
  }
  static bool replace_seq_cst(Word& word, std::uint64_t expected, std::uint64_t value) {
    return word.compare_exchange_strong(expected, value);
  }
  static void fence() { std::atomic_thread_fence(std::memory_order_seq_cst); }
  static void yield() noexcept;
  static void compiler_fence() { std::atomic_signal_fence(std::memory_order_seq_cst); }
  static void fence_every_thread() noexcept;
  static bool can_fence_every_thread() noexcept;
};

/// One remote's state in one word: how many tasks it has posted, two flags, and the seat of the
/// thread that leases it. It starts parked. A thread is named by an even number other than 0.
template <AtomicsPolicy Atomics>
class BasicGate {
 public:
  static constexpr std::uint64_t busy = 1;
  static constexpr std::uint64_t parked = 2;
  static constexpr std::uint64_t one_seat = 4;
  static constexpr std::uint64_t one_post = 32;
  static constexpr std::uint64_t leased = one_post - one_seat;

  /// Producer. Gives the word to leave with, or to add to first. Fails if it is busy, parked or
  /// leased to another.
  [[gnu::always_inline]] bool try_enter(std::uint64_t thread, std::uint64_t& word) {
    word = read();
    if ((word & leased) == 0) {
      word &= ~(busy | parked);
      return Atomics::replace_seq_cst(word_, word, word | busy);
    }
    Word& seat = seat_in(word);
    if (rarely(Atomics::load_acquire(seat) != thread)) return false;
    Atomics::store_release(seat, thread | inside);
    Atomics::compiler_fence();
    if (usually(Atomics::load_acquire(recall_) == none && read() == word)) return true;
    Atomics::store_release(seat, thread);
    return false;
  }
  /// The same, whatever it takes. Whoever finds it parked leaves it so, or lists it.
  std::uint64_t enter() {
    for (;; Atomics::yield()) {
      try_end_lease();
      const std::uint64_t word = read() & ~(busy | leased);
      if (Atomics::replace_seq_cst(word_, word, word | busy)) return word;
    }
  }
  [[gnu::always_inline]] void leave(std::uint64_t thread, std::uint64_t word) {
    Atomics::store_release(word_, word);
    if ((word & leased) != 0) Atomics::store_release(seat_in(word), thread);
  }

  /// Producer, inside with no lease, once it has pushed: what to add to its word for one.
  /// A seat never changes hands, since its thread may mark it any time after a recall.
  std::uint64_t lease(std::uint64_t thread) {
    if (!Atomics::can_fence_every_thread()) return 0;
    for (std::uint64_t word = one_seat; word < one_post; word += one_seat) {
      const std::uint64_t taken_by = Atomics::load_acquire(seat_in(word));
      if (taken_by != 0 && taken_by != thread) continue;
      Atomics::store_release(seat_in(word), thread | inside);
      return word;
    }
    return 0;
  }

  /// Any thread. Returns whether there is now no lease; if not, it must be called again.
  bool try_end_lease() {
    if ((read() & leased) == 0) return true;
    const std::uint64_t stage = Atomics::load_acquire(recall_);
    if (stage == under_way || !Atomics::replace_seq_cst(recall_, stage, under_way)) return false;
    bool has_ended = true;
    if (const std::uint64_t word = read(); (word & leased) != 0) {
      if (stage == none) Atomics::fence_every_thread();
      has_ended = !is_holder_inside(word);
      if (has_ended) Atomics::store_release(word_, read() & ~leased);
    }
    Atomics::store_release(recall_, has_ended ? none : awaits_holder);
    return has_ended;
  }

  /// Loop.
  std::uint64_t read() const { return Atomics::load_acquire(word_); }
  /// Trust a "no" for sleeping only once there is no lease.
  bool has_news(std::uint64_t taken) const { return is_news(read(), taken); }
  /// Fails if it has news.
  bool try_park(std::uint64_t taken) {
    if (has_news(taken) || !try_end_lease()) return false;
    const std::uint64_t word = read() & ~leased;
    return !is_news(word, taken) && Atomics::replace_seq_cst(word_, word, word | parked);
  }

  /// Loop, after closing: waits for a post that began before.
  void wait_until_quiet() {
    while (!try_end_lease() || (read() & (busy | leased)) != 0) Atomics::yield();
  }

  /// In a fork's child, where no recall goes on. Returns whether a thread was inside.
  bool recover_from_fork() {
    Atomics::store_release(recall_, none);
    const std::uint64_t word = read();
    return (word & busy) != 0 || ((word & leased) != 0 && is_holder_inside(word));
  }

 private:
  using Word = typename Atomics::Word;
  enum Recall : std::uint64_t { none, under_way, awaits_holder };
  static constexpr std::uint64_t inside = 1;

  struct Seat {
    Word thread{0};
  };

  static bool is_news(std::uint64_t word, std::uint64_t taken) {
    return (word & ~(parked | leased)) != taken * one_post;
  }
  Word& seat_in(std::uint64_t word) { return seats_[(word & leased) / one_seat - 1].thread; }
  bool is_holder_inside(std::uint64_t word) {
    return (Atomics::load_acquire(seat_in(word)) & inside) != 0;
  }

  Word word_{parked};
  alignas(cache_line) Word recall_{none};  // Off the line that the loop keeps reading.
  std::array<Seat, leased / one_seat> seats_;
};

/// Tells the loop to look at what a mutex guards. It is raised and lowered under that mutex.
template <AtomicsPolicy Atomics>
class BasicNotice {
 public:
  void raise() { Atomics::replace_seq_cst(raised_, 0, 1); }
  void lower() { Atomics::store_release(raised_, 0); }
  bool is_raised() const { return Atomics::load_acquire(raised_) != 0; }

 private:
  typename Atomics::Word raised_{0};
};

/// awake <-> asleep, and finally closed. Only the loop falls asleep or closes; whoever moves it
/// from asleep to awake owes it the signal.
template <AtomicsPolicy Atomics>
class BasicSleeper {
 public:
  enum State : std::uint64_t { awake, asleep, closed };

  /// Producer, inside its gate.
  State observe() const { return static_cast<State>(Atomics::load_seq_cst(state_)); }
  /// Producer, after leaving a gate in which it observed `asleep`: whether to send the signal.
  bool claim_wake_up() { return Atomics::replace_seq_cst(state_, asleep, awake); }

  /// Loop. It may sleep only if there is no news and no notice after this.
  void fall_asleep() { announce(asleep); }
  void wake_up() { Atomics::store_release(state_, awake); }
  void close() { announce(closed); }

 private:
  void announce(State state) {
    Atomics::store_release(state_, state);
    Atomics::fence();
  }

  typename Atomics::Word state_{awake};
};

using Gate = BasicGate<RealAtomics>;
using Notice = BasicNotice<RealAtomics>;
using Sleeper = BasicSleeper<RealAtomics>;

}  // namespace tick::detail
