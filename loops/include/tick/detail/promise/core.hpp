// The untyped half of promises: their states, the job queue and the list of rejections.
//
// A state is also its own job and its own entry in another state's list of reactions, so settling
// allocates nothing and cannot fail. Every outcome travels link by link through the job queue,
// never by recursion. That includes `abandoned`, the outcome of a promise that nothing can settle
// any more: it frees chains and coroutine frames that a garbage collector would find.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <exception>
#include <new>
#include <utility>

#include <tick/detail/core/thread.hpp>
#include <tick/detail/pool.hpp>
#include <tick/promise_types.hpp>

namespace tick::detail {

class PromiseCore;
struct State;

struct StateKind {
  void (*run)(PromiseCore&, State&);  // Never throws.
  void (*destroy_value)(State&);
};

/// Aligned so that a settled promise and a small reaction to it are one size, and lie side by side.
struct alignas(16) State : Pinned {
  enum Flag : std::uint8_t {
    has_value = 1,  // Only set where the value has a destructor.
    has_error = 2,
    handled = 4,
    resolved = 8,  // A resolver has been used.
    moved_out = 16,
    listed = 32,   // Among the rejections, which holds a reference.
    overdue = 64,  // Had no handler when the reports under way began.
    is_entrant = 128,
  };

  State(const StateKind* state_kind, std::uint32_t references)
      : kind(state_kind), refs(references) {}
  ~State() {}  // NOLINT(modernize-use-equals-default): the union forbids it.

  /// The error, for a handler that holds one reference. A copy costs two atomic operations.
  std::exception_ptr take_error() noexcept {
    if (refs > ((flags & listed) != 0 ? 2U : 1U)) return error;
    flags &= ~has_error;
    return std::move(error);
  }

  const StateKind* kind;
  State* next;                     // In one list at most: reactions, jobs, rejections or the dead.
  State* last_reaction = nullptr;  // A circular list.
  union {
    State* source;  // While this is a queued job: the state it reacts to, with a reference.
    std::exception_ptr error;
    std::byte small_value[sizeof(void*)];
  };
  std::uint32_t refs;  // Handles and jobs, plus one while a job or coroutine is due to settle it.
  PromiseStatus status = PromiseStatus::pending;
  std::uint8_t flags = 0;
};

class StateList {
 public:
  State* first() const noexcept { return first_; }
  State* last() const noexcept { return last_; }

  /// Appends states that are already linked to each other.
  void append(State& first, State& last) noexcept {
    last.next = nullptr;
    (first_ == nullptr ? first_ : last_->next) = &first;
    last_ = &last;
  }

  State& pop() noexcept { return *std::exchange(first_, first_->next); }

 private:
  State* first_ = nullptr;
  State* last_ = nullptr;  // Stale while the list is empty.
};

/// Lives on the heap, until both its loop and its last promise are gone.
class PromiseCore : public Pool {
 public:
  static PromiseCore& of(const State& state) noexcept {
    return static_cast<PromiseCore&>(owner_of(&state));
  }

  [[gnu::always_inline]] static void release(State& state) noexcept {
    if (--state.refs != 0) return;
    if (rarely((state.flags & (State::has_value | State::has_error)) != 0)) return destroy(state);
    free(&state);
  }

  /// Makes `reaction` a job as soon as `source` has an outcome.
  [[gnu::always_inline]] void attach(State& source, State& reaction) noexcept {
    source.flags |= State::handled;
    if (source.status != PromiseStatus::pending) {
      ++source.refs;
      reaction.source = &source;
      return jobs.append(reaction, reaction);
    }
    State* last = std::exchange(source.last_reaction, &reaction);
    reaction.next = last == nullptr ? &reaction : std::exchange(last->next, &reaction);
  }

  /// Gives `state` its outcome and takes over one reference to it. The outcome `pending` means that
  /// it was resolved with a promise, and is ready to be the job that adopts it.
  [[gnu::always_inline]] void conclude(State& state, PromiseStatus outcome) noexcept {
    if (outcome == PromiseStatus::pending) return jobs.append(state, state);
    state.status = outcome;
    State* last = state.last_reaction;
    if (last == nullptr) {
      if (usually(outcome != PromiseStatus::rejected)) return release(state);
      state.flags |= State::listed;
      return rejections.append(state, state);
    }
    state.last_reaction = nullptr;
    State* first = last->next;
    for (State* reaction = first; rarely(reaction != last); reaction = reaction->next) {
      reaction->source = &state;
      ++state.refs;
    }
    last->source = &state;
    jobs.append(*first, *last);
  }

  bool idle() const noexcept {
    return (std::bit_cast<std::uintptr_t>(jobs.first()) |
            std::bit_cast<std::uintptr_t>(rejections.first())) == 0;
  }

  /// Takes the oldest rejection off the list, and the list's reference with it.
  State& unlist_rejection() noexcept {
    State& state = rejections.pop();
    state.flags &= ~State::listed;
    return state;
  }

  void check_thread() const noexcept {
#ifndef NDEBUG
    if (rarely(thread != this_thread())) abort_on_wrong_thread();
#endif
  }

  /// Abandons every promise without running user callbacks. Returns whether there was any to do.
  bool abandon_all() noexcept;

  /// Called by the loop in place of `delete`.
  void orphan() noexcept;

  ThreadId thread = this_thread();  // The loop's.
  StateList jobs;
  StateList rejections;
  /// How many more jobs may run before the loop must look at its microtask queue again.
  std::size_t job_budget = 0;
  /// Coroutine frames and other helpers: everything but states. All of it dies with the loop.
  Pool helpers;

 private:
  static void destroy(State& state) noexcept;
  [[noreturn]] static void abort_on_wrong_thread() noexcept;

  StateList dead_;
  bool destroying_ = false;
};

}  // namespace tick::detail
