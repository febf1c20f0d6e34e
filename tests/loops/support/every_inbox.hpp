// A Node loop on each inbox, for typed tests.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <tuple>
#include <utility>

#include "matrix.hpp"

namespace tick::testing {

template <TaskInbox Inbox>
using NodeOn = NodeLoop<RingQueue, SteadyClock, NodeDelay, Inbox>;

template <TaskInbox... Inboxes>
::testing::Types<NodeOn<Inboxes>...> node_on_each(
    std::tuple<tickbench::matrix::Choice<Inboxes>...>);

using OnEveryInbox = decltype(node_on_each(tickbench::matrix::inboxes));

/// A task that calls `on_move` from the first move of it, and then `action` when it runs.
template <bool Nothrow>
struct OnFirstMove {
  OnFirstMove(std::function<void()> when_moved, std::function<void()> when_run)
      : on_move(std::move(when_moved)), action(std::move(when_run)) {}
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): both kinds are under test.
  OnFirstMove(OnFirstMove&& other) noexcept(Nothrow) : action(std::move(other.action)) {
    if (other.on_move) other.on_move();
  }
  void operator()() const { action(); }

  std::function<void()> on_move;
  std::function<void()> action;
};

}  // namespace tick::testing
