#include "workloads/harness/inputs.hpp"

#include <numeric>
#include <random>
#include <utility>

namespace tickbench {

// minstd_rand with a plain remainder, since JavaScript can do exactly that in doubles.

std::vector<std::uint32_t> random_numbers(std::size_t count, std::uint32_t limit) {
  std::minstd_rand random(1);
  std::vector<std::uint32_t> numbers(count);
  for (auto& number : numbers) number = random() % limit;
  return numbers;
}

std::vector<std::uint32_t> random_order(std::uint32_t count) {
  std::minstd_rand random(2);
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::uint32_t left = count; left > 1; --left) {
    std::swap(order[left - 1], order[random() % left]);
  }
  return order;
}

}  // namespace tickbench
