// A reaction that can leave its promise again, as the losers of a race must.
#pragma once

#include <utility>

#include <tick/detail/promise/core.hpp>
#include <tick/resolver.hpp>

namespace tick::detail {

/// Only ever a job, never a promise. So `source` is its input from the start, until it has run or
/// withdrawn, and `last_reaction` is free to name the reaction before it.
struct Entrant : State {
  explicit Entrant(const StateKind* state_kind) noexcept : State(state_kind, 0) {
    flags = is_entrant;
    source = nullptr;
  }

  void enter(PromiseCore& core, State& input) noexcept {
    last_reaction = input.last_reaction;
    source = &input;
    core.attach(input, *this);
  }

  /// Leaves an input that is still pending. Returns whether it did.
  bool withdraw() noexcept {
    if (source == nullptr || source->status != PromiseStatus::pending) return false;
    State*& last = std::exchange(source, nullptr)->last_reaction;
    State* before = last->next == this ? last : last_reaction;  // The list is a circle.
    before->next = next;
    if ((next->flags & is_entrant) != 0) next->last_reaction = before;
    if (last == this) last = before != this ? before : nullptr;
    return true;
  }
};

/// Gives a race its winner's outcome.
template <PromiseValue T>
void pass_on(Valued<T>& winner, const Resolver<T>& result) {
  winner.status == PromiseStatus::fulfilled ? result.resolve(winner.take())
                                            : result.reject(winner.error);
}

}  // namespace tick::detail
