// What a loop is made of: its template arguments as one type, and the needs of its parts.
#pragma once

#include <concepts>

#include <tick/clock.hpp>
#include <tick/delay.hpp>
#include <tick/inbox.hpp>
#include <tick/observer.hpp>
#include <tick/policies.hpp>
#include <tick/stats.hpp>
#include <tick/task_queue.hpp>

namespace tick::detail {

template <TaskQueue QueueType, LoopClock ClockType, DelayPolicy DelayType, TaskInbox InboxType,
          LoopObserver ObserverType, LoopPolicies PoliciesType>
struct LoopChoices : PoliciesType {
  using Queue = QueueType;
  using Clock = ClockType;
  using Delay = DelayType;
  using Inbox = InboxType;
  using Observer = ObserverType;
};

template <class P>
concept Choices = TaskQueue<typename P::Queue> && LoopClock<typename P::Clock> &&
    DelayPolicy<typename P::Delay> && TaskInbox<typename P::Inbox> &&
    LoopObserver<typename P::Observer> && LoopPolicies<P>;

struct AnyStoreVisitor {
  void operator()(auto& /*store*/) const {}
};

/// A member of a loop that holds work. It shows its stores, for trimming and for shutting down.
template <class T>
concept LoopPart = requires(T& part, Stats& stats) {
  part.for_each_store(AnyStoreVisitor{});
  part.count(stats);
};

/// A step of a turn. begin() settles what the phase is to run. If has_batch(), drain(checkpoint)
/// runs it, and goes on where it left off when it is called again after a throw.
template <class T>
concept PhasePart = LoopPart<T> && requires(T& part) {
  { T::phase } -> std::convertible_to<Phase>;
  part.begin();
  { part.has_batch() } -> std::same_as<bool>;
};

}  // namespace tick::detail
