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
#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>

namespace tick::detail {

template <class A>
concept AtomicsPolicy = requires(typename A::Word& word, std::uint64_t value) {
  { A::load_acquire(word) } -> std::same_as<std::uint64_t>;
  { A::load_seq_cst(word) } -> std::same_as<std::uint64_t>;
  A::store_release(word, value);
  { A::replace_seq_cst(word, value, value) } -> std::same_as<bool>;
  A::fence();
  A::yield();
};

void yield_thread() noexcept;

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
  static void yield() { yield_thread(); }
};

/// One remote's state in one word: how many tasks it has posted, and two flags. It starts parked.
template <AtomicsPolicy Atomics>
class BasicGate {
 public:
  static constexpr std::uint64_t busy = 1;
  static constexpr std::uint64_t parked = 2;
  static constexpr std::uint64_t one_post = 4;

  /// Producer. Gives the word to leave with, or to add to first. Fails if it is busy or parked.
  bool try_enter(std::uint64_t& word) {
    word = Atomics::load_acquire(word_) & ~(busy | parked);
    return Atomics::replace_seq_cst(word_, word, word | busy);
  }
  /// The same, whatever it takes. Whoever finds it parked leaves it so, or lists it.
  std::uint64_t enter() {
    for (;; Atomics::yield()) {
      const std::uint64_t word = Atomics::load_acquire(word_) & ~busy;
      if (Atomics::replace_seq_cst(word_, word, word | busy)) return word;
    }
  }
  void leave(std::uint64_t word) { Atomics::store_release(word_, word); }

  /// Loop.
  std::uint64_t read() const { return Atomics::load_acquire(word_); }
  bool has_news(std::uint64_t taken) const { return is_news(read(), taken); }
  /// Fails if it has news.
  bool try_park(std::uint64_t taken) {
    const std::uint64_t word = read();
    return !is_news(word, taken) && Atomics::replace_seq_cst(word_, word, word | parked);
  }

  /// Loop, after closing: waits for a post that began before.
  void wait_until_quiet() const {
    while ((read() & busy) != 0) Atomics::yield();
  }

 private:
  static bool is_news(std::uint64_t word, std::uint64_t taken) {
    return (word & ~parked) != taken * one_post;
  }

  typename Atomics::Word word_{parked};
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

inline constexpr std::size_t cache_line = 64;

}  // namespace tick::detail
