// Runs a puzzle on the loop that the command line names, with the virtual clock.
#pragma once

#include <concepts>
#include <cstdio>
#include <string_view>
#include <tick/browser_loop.hpp>
#include <tick/legacy_node_loop.hpp>
#include <tick/node_loop.hpp>

/// `puzzle` takes a loop. One that needs ticks or immediates says so by taking `HasTicks auto&`.
int on_loop(int argc, char** argv, auto puzzle) {
  const std::string_view wanted = argc > 1 ? argv[1] : "node";
  const auto attempt = [&](std::string_view name, auto&& loop) {
    if constexpr (std::invocable<decltype(puzzle), decltype(loop)&>) {
      if (name == wanted) loop.run([&] { puzzle(loop); });
      return name == wanted;
    }
    return false;
  };
  using tick::RingQueue, tick::VirtualClock;
  if (attempt("node", tick::NodeLoop<RingQueue, VirtualClock>()) ||
      attempt("node-legacy", tick::LegacyNodeLoop<RingQueue, VirtualClock>()) ||
      attempt("browser", tick::BrowserLoop<RingQueue, VirtualClock>())) {
    return 0;
  }
  std::fprintf(stderr,
               "usage: %s [node|node-legacy|browser], where the loop has the puzzle's calls\n",
               argv[0]);
  return 2;
}

template <class Loop>
concept HasTicks = requires(Loop& loop, void (*callback)()) {
  loop.next_tick(callback);
};
