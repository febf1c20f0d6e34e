// What ends a runaway scenario. docs/scenarios.md states the same figures.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tickbench::trace::limits {

inline constexpr std::size_t file_bytes = std::size_t{16} << 20;
/// Bodies inside bodies in the file, and lists inside lists in a printed value.
inline constexpr std::size_t nesting = 200;
/// Bodies running inside each other, which `again` can take past the nesting of the file.
inline constexpr std::size_t call_depth = 2'000;
/// Steps run, bodies entered and inputs given to combinators.
inline constexpr std::size_t steps = 5'000'000;
/// A C++ exception costs as much as dozens of steps.
inline constexpr std::size_t throws = 200'000;
/// Each can wrap the error of the last, and such a chain is destroyed by recursion.
inline constexpr std::size_t anys = 5'000;
inline constexpr std::size_t lines = 1'000'000;

inline constexpr std::size_t text_bytes = std::size_t{32} << 20;
/// About 31 years, well inside what a clock of nanoseconds can count.
inline constexpr std::int64_t virtual_ms = 1'000'000'000'000;
/// Steps and queued callbacks on one HTML page, per loop.
inline constexpr std::size_t page_steps = 10'000;

}  // namespace tickbench::trace::limits
