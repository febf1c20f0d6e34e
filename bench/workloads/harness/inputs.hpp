// Seeded inputs, the same for every subject. The JavaScript harness draws the same ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tickbench {

/// `count` numbers, each below `limit`.
std::vector<std::uint32_t> random_numbers(std::size_t count, std::uint32_t limit);
/// The numbers below `count`, shuffled.
std::vector<std::uint32_t> random_order(std::uint32_t count);

}  // namespace tickbench
