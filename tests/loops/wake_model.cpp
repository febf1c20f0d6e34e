// Model-checks the real wake protocol under every interleaving and reordering that Relacy can make.
// Each model must pass, and must fail once either side loses a barrier that it relies on.
#include <cstdint>
#include <iostream>

#include <tick/detail/io/wake_protocol.hpp>

// Last, because it redefines `new`, `delete` and more.
#include <relacy/relacy.hpp>

namespace {

enum class Removed { nothing, loop_fence, producer_barrier, recall_barrier };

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
  // Relacy has no faithful membarrier. Its contract is that it and a compiler fence order memory as
  // two fences would, so they are spelled as those.
  static void compiler_fence() {
    if (Barrier != Removed::recall_barrier) rl::atomic_thread_fence(rl::mo_seq_cst, $);
  }
  static void fence_every_thread() { rl::atomic_thread_fence(rl::mo_seq_cst, $); }
  static bool can_fence_every_thread() { return true; }
};

/// One remote and its loop, making the calls that BasicRemote, Mailbox and Reactor make.
template <Removed Barrier>
struct Channel {
  using Gate = tick::detail::BasicGate<ModelAtomics<Barrier>>;
  using Sleeper = tick::detail::BasicSleeper<ModelAtomics<Barrier>>;
  using Notice = tick::detail::BasicNotice<ModelAtomics<Barrier>>;

  void post(bool floods = false, std::uint64_t thread = 2) {
    std::uint64_t word = 0;
    if (!gate.try_enter(thread, word)) {
      word = gate.enter();
      if ((word & Gate::parked) != 0) list();
      word &= ~Gate::parked;
    }
    const auto state = sleeper.observe();
    if (state == Sleeper::closed) return gate.leave(thread, word);
    tasks[word / Gate::one_post]($) = true;
    ++accepted;
    if (floods && (word & Gate::leased) == 0) word += gate.lease(thread);
    gate.leave(thread, word + Gate::one_post);
    if (state == Sleeper::asleep && sleeper.claim_wake_up()) signalled = true;
  }

  void list() {
    mutex.lock($);
    if (sleeper.observe() != Sleeper::closed) {
      is_listed($) = true;
      changes.raise();
    }
    mutex.unlock($);
  }

  void update_lanes(bool parks) {
    mutex.lock($);
    changes.lower();
    is_active = is_listed($);
    if (is_active && parks && gate.try_park(taken)) is_listed($) = is_active = false;
    mutex.unlock($);
  }

  void take_posts() {
    if (!is_active) return;
    for (const std::uint64_t posts = gate.read() / Gate::one_post; taken < posts; ++taken) {
      RL_ASSERT(tasks[taken]($));
    }
  }

  /// Starts with the lane in use, and not parked.
  void warm_up(bool leases) {
    post(leases);
    update_lanes(false);
    take_posts();
  }

  rl::mutex mutex;
  rl::var<bool> is_listed = false;
  Notice changes;
  bool is_active = false;
  Gate gate;
  Sleeper sleeper;
  rl::var<bool> tasks[3];  // Relacy reports a read that the write does not happen before.
  // Plain variables are the model's own notes, and order nothing.
  std::uint64_t accepted = 0;
  std::uint64_t taken = 0;
  bool signalled = false;
};

enum class Lane {
  stays_listed,
  starts_parked,
  gets_parked,
  gets_leased,
  leased,
  leased_and_parked
};

constexpr bool starts_leased(Lane kind) {
  return kind == Lane::leased || kind == Lane::leased_and_parked;
}

template <Removed Barrier, Lane Kind>
struct NoLostWakeUp : rl::test_suite<NoLostWakeUp<Barrier, Kind>, 2>, Channel<Barrier> {
  void before() {
    if (Kind != Lane::starts_parked) this->warm_up(starts_leased(Kind));
  }

  void thread(unsigned index) {
    if (index == 0) {
      this->post(Kind == Lane::gets_leased);
      if (Kind == Lane::stays_listed) this->post();
      return;
    }
    if (Kind == Lane::stays_listed) this->take_posts();
    if (Kind == Lane::gets_parked || Kind == Lane::leased_and_parked || this->changes.is_raised()) {
      this->update_lanes(Kind != Lane::stays_listed);
    }
    this->sleeper.fall_asleep();
    sleeps =
        (!this->is_active || (this->gate.try_end_lease() && !this->gate.has_news(this->taken))) &&
        !this->changes.is_raised();
  }

  void after() { RL_ASSERT(!sleeps || this->signalled || this->taken == this->accepted); }

  bool sleeps = false;
};

template <Removed Barrier, Lane Kind>
struct NoPostOutlivesClose : rl::test_suite<NoPostOutlivesClose<Barrier, Kind>, 2>,
                             Channel<Barrier> {
  void before() {
    if (Kind != Lane::starts_parked) this->warm_up(starts_leased(Kind));
  }

  void thread(unsigned index) {
    if (index == 0) return this->post(Kind == Lane::gets_leased);
    this->sleeper.close();
    this->update_lanes(false);
    if (this->is_active) this->gate.wait_until_quiet();
    this->take_posts();
  }

  void after() { RL_ASSERT(this->taken == this->accepted); }
};

template <Removed Barrier, Lane Kind>
struct NoTwoInside : rl::test_suite<NoTwoInside<Barrier, Kind>, 2>, Channel<Barrier> {
  void before() { this->warm_up(starts_leased(Kind)); }
  void thread(unsigned index) { this->post(true, 2 + 2 * index); }
  void after() {
    this->take_posts();
    RL_ASSERT(this->taken == this->accepted);
  }
};

template <std::destructible Model>
bool ends_with(rl::test_result_e expected, const char* name, bool preempts_freely = true) {
  std::ostream nowhere(nullptr);
  rl::test_params search;
  search.search_type = preempts_freely ? rl::sched_full : rl::sched_bound;
  search.context_bound = 3;
  search.progress_stream = &nowhere;
  search.output_stream = expected == rl::test_result_success ? &std::cout : &nowhere;
  rl::simulate<Model>(search);
  std::cout << name << ": " << rl::test_result_str(search.test_result) << " after "
            << search.stop_iteration << " executions\n";
  return search.test_result == expected;
}

template <template <Removed, Lane> class Model, Lane Kind>
bool holds_and_needs_both_barriers(const char* name) {
  constexpr auto caught = rl::test_result_user_assert_failed;
  return ends_with<Model<Removed::nothing, Kind>>(rl::test_result_success, name) &&
         ends_with<Model<Removed::loop_fence, Kind>>(caught, "  without the loop's fence") &&
         ends_with<Model<Removed::producer_barrier, Kind>>(caught,
                                                           "  without the producer's barrier");
}

/// These models spin and are longer, so a run has three preemptions at most.
template <template <Removed, Lane> class Model, Lane Kind>
bool holds_with_a_lease(const char* name, rl::test_result_e without_barrier) {
  return ends_with<Model<Removed::nothing, Kind>>(rl::test_result_success, name, false) &&
         ends_with<Model<Removed::recall_barrier, Kind>>(without_barrier,
                                                         "  without the recall's barrier", false);
}

}  // namespace

int main() {
  constexpr auto caught = rl::test_result_user_assert_failed;
  const bool passed =
      holds_with_a_lease<NoLostWakeUp, Lane::leased>("no wake-up lost to a lease", caught) &&
      holds_with_a_lease<NoLostWakeUp, Lane::leased_and_parked>("nor as it is parked", caught) &&
      holds_with_a_lease<NoPostOutlivesClose, Lane::leased>("no lease outlives close", caught) &&
      holds_with_a_lease<NoTwoInside, Lane::leased>("a lease excludes others",
                                                    rl::test_result_data_race) &&
      holds_and_needs_both_barriers<NoLostWakeUp, Lane::gets_leased>(
          "no wake-up lost as one begins") &&
      holds_and_needs_both_barriers<NoLostWakeUp, Lane::stays_listed>("no lost wake-up") &&
      holds_and_needs_both_barriers<NoLostWakeUp, Lane::starts_parked>("nor from a parked lane") &&
      holds_and_needs_both_barriers<NoLostWakeUp, Lane::gets_parked>("nor while it is parked") &&
      holds_and_needs_both_barriers<NoPostOutlivesClose, Lane::stays_listed>(
          "no post outlives close") &&
      // There the mutex is enough.
      ends_with<NoPostOutlivesClose<Removed::nothing, Lane::starts_parked>>(rl::test_result_success,
                                                                            "nor in a parked lane");
  return passed ? 0 : 1;
}
