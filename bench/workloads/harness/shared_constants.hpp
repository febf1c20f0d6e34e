// The figures that the C++ and JavaScript workloads must share. A test compares this file with
// peers/js/constants.mjs.
#pragma once

#include <chrono>
#include <cstdint>

namespace tickbench::workloads {

inline constexpr std::uint32_t live_timers = 700;
inline constexpr std::uint32_t program_batch = 1'000;
/// A batch of spaced calls is cut short to stay within this.
inline constexpr std::chrono::milliseconds work_per_batch{20};

inline constexpr std::uint32_t types_at_random = 8;
inline constexpr std::uint32_t random_type_draws = 65'536;
inline constexpr std::uint32_t interleaved_coroutines = 4;

inline constexpr std::chrono::milliseconds short_delay{1};
/// Longer than any batch, so that such a timer fires only if the subject fails to clear it.
inline constexpr std::chrono::milliseconds long_delay{600'000};
inline constexpr std::chrono::milliseconds shortest_cancelled_delay{1'000};
inline constexpr std::uint32_t delay_spread_ms = 29'000;
inline constexpr std::uint32_t few_delays = 8;
inline constexpr std::uint32_t replacements_per_turn = 100;
inline constexpr std::uint32_t interval_calls = 4;

inline constexpr std::uint32_t latency_samples = 20'000;
inline constexpr std::uint32_t lateness_rounds = 100;
inline constexpr std::uint32_t busy_microtasks_per_turn = 100;
inline constexpr std::chrono::microseconds busy_task_work{1};
inline constexpr std::uint32_t clamp_levels_shown = 10;
inline constexpr std::chrono::milliseconds idle_after_burst{3'000};

}  // namespace tickbench::workloads
