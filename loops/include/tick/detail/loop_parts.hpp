// A loop's template arguments as one type, to hand down through its layers.
#pragma once

#include <concepts>

#include <tick/clock.hpp>
#include <tick/delay.hpp>
#include <tick/inbox.hpp>
#include <tick/options.hpp>
#include <tick/task_queue.hpp>

namespace tick::detail {

template <TaskQueue QueueType, LoopClock ClockType, DelayPolicy DelayType, TaskInbox InboxType,
          LoopObserver ObserverType>
struct LoopParts {
  using Queue = QueueType;
  using Clock = ClockType;
  using Delay = DelayType;
  using Inbox = InboxType;
  using Observer = ObserverType;
};

template <class P>
concept Parts = std::same_as<P, LoopParts<typename P::Queue, typename P::Clock, typename P::Delay,
                                          typename P::Inbox, typename P::Observer>>;

}  // namespace tick::detail
