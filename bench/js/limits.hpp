// What ends a runaway program, besides trace/limits.hpp. docs/javascript.md states the figures.
#pragma once

#include <chrono>
#include <cstddef>

namespace tickbench::js::limits {

inline constexpr std::chrono::seconds processor_time{5};
inline constexpr std::size_t memory_bytes = std::size_t{1} << 30;
/// About as many calls deep as V8 allows.
inline constexpr std::size_t stack_bytes = std::size_t{2} << 20;
/// Of a run that was stopped, so that an endless program does not flood the terminal.
inline constexpr std::size_t lines_shown_after_stop = 1'000;

}  // namespace tickbench::js::limits
