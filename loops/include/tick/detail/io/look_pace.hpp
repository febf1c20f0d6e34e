// How long a loop leaves its remotes alone before it looks for more posts.
//
// Each look takes cache lines from the producer, so a flood is left to run a while. Any slower
// stream would only gain latency by that. But looking can itself slow a flood to a stream, so a
// stream is tried with a pause now and then, and ever more rarely.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <tick/clock.hpp>

namespace tick::detail {

class LookPace {
 public:
  /// Given how many posts the last look found.
  Instant pause(std::size_t found) noexcept {
    if (found <= 1) return {};
    const auto posts = static_cast<Instant::rep>(found);
    if (found >= fewest_in_flood && between_looks_ < posts * gap_in_flood) {
      looks_to_trial_ = looks_between_trials_ = fewest_looks_between_trials;
      return std::min(posts * pause_per_post, longest_pause);
    }
    if (--looks_to_trial_ != 0) return {};
    looks_between_trials_ = std::min(2 * looks_between_trials_, most_looks_between_trials);
    looks_to_trial_ = looks_between_trials_;
    return longest_pause / 2;
  }

  void note_look(Instant now) noexcept { between_looks_ = now - std::exchange(last_look_, now); }

 private:
  static constexpr std::size_t fewest_in_flood = 32;
  static constexpr Instant gap_in_flood{40};
  static constexpr Instant pause_per_post{16};
  static constexpr Instant longest_pause{4096};
  static constexpr unsigned fewest_looks_between_trials = 4;
  static constexpr unsigned most_looks_between_trials = 4096;

  Instant last_look_{};
  Instant between_looks_{};
  unsigned looks_between_trials_ = fewest_looks_between_trials;
  unsigned looks_to_trial_ = fewest_looks_between_trials;
};

}  // namespace tick::detail
