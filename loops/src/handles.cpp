#include <tick/handles.hpp>

#include <atomic>

namespace tick::detail {

// Multiples of the golden ratio spread out evenly. The top bits stay clear, as room to count in.
std::uint64_t first_id() noexcept {
  static std::atomic<std::uint64_t> sequences = 0;
  const std::uint64_t sequence = sequences.fetch_add(1, std::memory_order_relaxed) + 1;
  return (sequence * 0x9E3779B97F4A7C15 >> 11) + 1;
}

}  // namespace tick::detail
