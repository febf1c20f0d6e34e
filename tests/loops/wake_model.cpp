// Model-checks the real wake protocol under every interleaving and reordering that Relacy can make.
// Each model must pass, and must fail once either side loses its barrier.
#include <cstdint>
#include <iostream>

#include <tick/detail/io/wake_protocol.hpp>

// Last, because it redefines `new`, `delete` and more.
#include <relacy/relacy.hpp>

namespace {

enum class Removed { nothing, loop_fence, producer_barrier };

template <Removed Barrier>
struct ModelAtomics {
  using Word = rl::atomic<std::uint64_t>;

  static std::uint64_t load_acquire(const Word& word) { return word.load(rl::mo_acquire, $); }
  static std::uint64_t load_seq_cst(const Word& word) { return word.load(rl::mo_seq_cst, $); }
  static void store_release(Word& word, std::uint64_t value) {
    word.store(value, rl::mo_release, $);
  }
  // C++ orders seq_cst operations against another thread's fence, but Relacy only orders fences
  // against fences. So the barrier that the exchange and the load after it make is spelled as one.
  static bool replace_seq_cst(Word& word, std::uint64_t expected, std::uint64_t value) {
    const bool replaced = word.compare_exchange_strong(expected, value, rl::mo_acq_rel, $);
    if (Barrier != Removed::producer_barrier) rl::atomic_thread_fence(rl::mo_seq_cst, $);
    return replaced;
  }
  static void fence() {
    if (Barrier != Removed::loop_fence) rl::atomic_thread_fence(rl::mo_seq_cst, $);
  }
  static void yield() { rl::yield(1, $); }
};

/// One remote and its loop, making the calls that BasicRemote, Mailbox and Reactor make.
template <Removed Barrier>
struct Channel {
  using Gate = tick::detail::BasicGate<ModelAtomics<Barrier>>;
  using Sleeper = tick::detail::BasicSleeper<ModelAtomics<Barrier>>;

  void post() {
    const std::uint64_t word = gate.enter();
    const auto state = sleeper.observe();
    if (state == Sleeper::closed) return gate.leave(word);
    tasks[word / Gate::one_post]($) = true;
    ++accepted;
    gate.leave(word + Gate::one_post);
    if (state == Sleeper::asleep && sleeper.claim_wake_up()) signalled = true;
  }

  void take_up_to(std::uint64_t word) {
    for (; taken < word / Gate::one_post; ++taken) RL_ASSERT(tasks[taken]($));
  }

  Gate gate;
  Sleeper sleeper;
  rl::var<bool> tasks[2];  // Relacy reports a read that the write does not happen before.
  // Plain variables are the model's own notes, and order nothing.
  std::uint64_t accepted = 0;
  std::uint64_t taken = 0;
  bool signalled = false;
};

template <Removed Barrier>
struct NoLostWakeUp : rl::test_suite<NoLostWakeUp<Barrier>, 2>, Channel<Barrier> {
  void thread(unsigned index) {
    if (index == 0) {
      this->post();
      this->post();
      return;
    }
    this->take_up_to(this->gate.read());
    this->sleeper.fall_asleep();
    sleeps = !this->gate.has_news(this->taken);
    if (!sleeps) this->sleeper.wake_up();
  }

  void after() { RL_ASSERT(!sleeps || this->signalled || this->taken == this->accepted); }

  bool sleeps = false;
};

template <Removed Barrier>
struct NoPostOutlivesClose : rl::test_suite<NoPostOutlivesClose<Barrier>, 2>, Channel<Barrier> {
  void thread(unsigned index) {
    if (index == 0) return this->post();
    this->sleeper.close();
    this->take_up_to(this->gate.read_when_quiet());
  }

  void after() { RL_ASSERT(this->taken == this->accepted); }
};

template <std::destructible Model>
bool ends_with(rl::test_result_e expected, const char* name) {
  std::ostream nowhere(nullptr);
  rl::test_params search;
  search.search_type = rl::sched_full;
  search.progress_stream = &nowhere;
  search.output_stream = expected == rl::test_result_success ? &std::cout : &nowhere;
  rl::simulate<Model>(search);
  std::cout << name << ": " << rl::test_result_str(search.test_result) << " after "
            << search.stop_iteration << " executions\n";
  return search.test_result == expected;
}

template <template <Removed> class Model>
bool holds_and_needs_both_barriers(const char* name) {
  constexpr auto caught = rl::test_result_user_assert_failed;
  return ends_with<Model<Removed::nothing>>(rl::test_result_success, name) &&
         ends_with<Model<Removed::loop_fence>>(caught, "  without the loop's fence") &&
         ends_with<Model<Removed::producer_barrier>>(caught, "  without the producer's barrier");
}

}  // namespace

int main() {
  const bool passed = holds_and_needs_both_barriers<NoLostWakeUp>("no lost wake-up") &&
                      holds_and_needs_both_barriers<NoPostOutlivesClose>("no post outlives close");
  return passed ? 0 : 1;
}
