// What a subject guarantees, and the one rule that says what follows for each row.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "workloads/harness/descriptor.hpp"

namespace tickbench {

inline constexpr std::uint32_t unlimited = UINT32_MAX;

/// A subject's `static constexpr Traits kTraits` says where it differs from our loops.
struct Traits {
  bool newest_first = false;          ///< A burst runs backwards, so it is submitted backwards.
  bool unordered_timers = false;      ///< Equal deadlines fire in any order.
  bool unordered_intervals = false;   ///< A repeat may overtake another interval.
  std::string_view weaker_order{};    ///< Any shortfall of deferred tasks that no field can say.
  std::string_view weaker_timing{};   ///< The same for timers.
  std::string_view weaker_waiting{};  ///< The same for posts.
  bool never_early = false;           ///< An early timer fails its row, and is not only counted.
  bool cached_clock = false;          ///< A delay counts from some earlier moment.
  std::uint32_t producers = unlimited;
  std::uint32_t bound = unlimited;  ///< How many posts can wait, where the caller cannot choose.
  bool unordered_posts = false;  ///< Among several producers, one's posts may overtake each other.
  bool never_sleeps = false;     ///< There is no wake-up, so the consumer spins.
  bool inline_jobs = false;      ///< A continuation runs at once, and not from a queue.

  constexpr bool fires_early() const { return cached_clock || !weaker_timing.empty(); }
};

template <class S>
inline constexpr Traits traits_of{};
template <class S>
requires requires { S::kTraits; }
inline constexpr Traits traits_of<S> = S::kTraits;

/// Why the subject promises less than this row relies on; empty if it does not. No value if it
/// cannot run the row at all.
std::optional<std::string> shortfall(const Traits& subject, const Descriptor& workload,
                                     std::uint32_t size);

}  // namespace tickbench
