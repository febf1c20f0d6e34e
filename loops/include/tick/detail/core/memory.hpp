// What is done to every store of a loop: giving spare memory back, and destroying what it holds.
#pragma once

#include <chrono>
#include <cstddef>
#include <tuple>
#include <utility>

#include <tick/detail/core/parts.hpp>

namespace tick::detail {

/// Decides when spare memory goes back. Giving it back after every burst would make the next one
/// pay for page faults, so a loop whose bursts keep coming holds on to it.
class TrimSchedule {
 public:
  /// Less than this is never worth giving back.
  static constexpr std::size_t tolerated_bytes = 4 << 20;

  /// For a loop that is about to sleep with memory to spare: when to trim.
  Instant due(Instant now) noexcept {
    if (due_ == never) due_ = now + patience;
    return due_;
  }

  /// For a run() that is about to return with memory to spare, and may never be called again.
  bool due_on_return(Instant now) noexcept {
    return now >= std::exchange(recurring_until_, now + patience);
  }

  void reset() noexcept { due_ = never; }

 private:
  static constexpr std::chrono::seconds patience{1};
  Instant due_ = never;
  Instant recurring_until_{};
};

/// The stores of some parts. Each takes part in whichever of these calls it has.
template <LoopPart... Parts>
class Stores {
 public:
  explicit Stores(std::tuple<Parts&...> parts) : parts_(parts) {}

  std::size_t spare_bytes() const {
    std::size_t bytes = 0;
    for_each([&](const auto& store) {
      if constexpr (requires { store.spare_bytes(); }) bytes += store.spare_bytes();
    });
    return bytes;
  }

  void trim() const {
    for_each([](auto& store) {
      if constexpr (requires { store.trim(); }) store.trim();
    });
  }

  /// Destroys the closures that were cleared ahead of their batch. Returns whether there were any.
  bool drop_cleared() const {
    bool found = false;
    for_each([&](auto& store) {
      if constexpr (requires { store.drop_cleared(); }) found = found || store.drop_cleared();
    });
    return found;
  }

  /// What it destroys may schedule more, so it goes on until done.
  void drop_all() const {
    for (bool found = true; std::exchange(found, false);) {
      for_each([&]<class Store>(Store& store) {
        if constexpr (TaskQueue<Store>) {
          found |= tick::drop_all(store);
        } else if constexpr (requires { store.drop_all(); }) {
          found |= store.drop_all();
        }
      });
    }
  }

 private:
  void for_each(auto visit) const {
    std::apply([&](Parts&... parts) { (parts.for_each_store(visit), ...); }, parts_);
  }

  std::tuple<Parts&...> parts_;
};

}  // namespace tick::detail
