// The one list of what can be chosen: the workloads, `trace` and the tests all take theirs from
// here. The first of each list is the default. It needs the library's headers and nothing else.
#pragma once

#include <array>
#include <string_view>
#include <tuple>

#include <tick/browser_loop.hpp>
#include <tick/deque_queue.hpp>
#include <tick/intrusive_inbox.hpp>
#include <tick/intrusive_queue.hpp>
#include <tick/legacy_node_loop.hpp>
#include <tick/mutex_inbox.hpp>
#include <tick/node_loop.hpp>
#if TICK_HAS_MOODYCAMEL
#include <tick/lock_free_queue.hpp>
#include <tick/moodycamel_inbox.hpp>
#endif

namespace tickbench::matrix {

template <class T>
struct Choice {
  using Type = T;
  std::string_view name;
};

/// A loop template with its runtime's delay policy.
template <template <class...> class Loop, tick::DelayPolicy Delay>
struct Variant {
  /// The rest are the loop's own: inbox, observer and policies.
  template <tick::TaskQueue Queue = tick::RingQueue, tick::LoopClock Clock = tick::SteadyClock,
            class... Rest>
  using With = Loop<Queue, Clock, Delay, Rest...>;
};

// clang-format off
inline constexpr std::tuple loops{
    Choice<Variant<tick::NodeLoop, tick::NodeDelay>>{"node"},
    Choice<Variant<tick::LegacyNodeLoop, tick::LegacyNodeDelay>>{"legacy"},
    Choice<Variant<tick::BrowserLoop, tick::HtmlDelay>>{"browser"},
};

inline constexpr std::tuple queues{
    Choice<tick::RingQueue>{"ring"},
    Choice<tick::IntrusiveQueue>{"intrusive"},
#if TICK_HAS_MOODYCAMEL
    Choice<tick::LockFreeQueue>{"lockfree"},
#endif
    Choice<tick::DequeQueue>{"deque"},
};

inline constexpr std::tuple inboxes{
    Choice<tick::LaneInbox>{"lanes"},
    Choice<tick::IntrusiveInbox>{"intrusive"},
#if TICK_HAS_MOODYCAMEL
    Choice<tick::MoodycamelInbox>{"moodycamel"},
#endif
    Choice<tick::MutexInbox>{"mutex"},
};

inline constexpr std::tuple jobs{
    Choice<tick::ListedJobs>{"listed"},
    Choice<tick::QueuedJobs>{"queued"},
};

inline constexpr std::tuple timer_orders{
    Choice<tick::LazyHeap>{"lazy"},
    Choice<tick::EagerHeap>{"heap"},
    Choice<tick::TimerWheel>{"wheel"},
};
// clang-format on

/// Calls `visit.operator()<Type>(name)` for each choice of a list.
template <class... Types>
void for_each(const std::tuple<Choice<Types>...>& list, auto visit) {
  (visit.template operator()<Types>(std::get<Choice<Types>>(list).name), ...);
}

/// The same, without the default.
template <class Default, class... Others>
void for_each_other(const std::tuple<Choice<Default>, Choice<Others>...>& list, auto visit) {
  for_each(std::tuple<Choice<Others>...>(std::get<Choice<Others>>(list)...), visit);
}

/// Calls `use.operator()<Type>()` for the choice of that name, if there is one.
template <class... Types>
void with_named(const std::tuple<Choice<Types>...>& list, std::string_view wanted, auto use) {
  for_each(list, [&]<class Type>(std::string_view name) {
    if (name == wanted) use.template operator()<Type>();
  });
}

template <class... Types>
constexpr std::array<std::string_view, sizeof...(Types)> names(
    const std::tuple<Choice<Types>...>& list) {
  return {std::get<Choice<Types>>(list).name...};
}

}  // namespace tickbench::matrix
