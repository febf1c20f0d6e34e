// The names of matrix.hpp, for code that needs none of its types.
#pragma once

#include <string_view>
#include <vector>

namespace tickbench::trace {

/// What a loop is built from, besides its runtime's rules. None of it changes an order.
struct Choices {
  std::string_view queue;
  std::string_view jobs;
  std::string_view timers;

  bool operator==(const Choices&) const = default;
};

/// Every combination. The default comes first.
const std::vector<Choices>& all_choices();

}  // namespace tickbench::trace
