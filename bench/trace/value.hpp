// The values that a scenario's promises carry. A scenario can only pass them on and print them.
#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <tick/combinators.hpp>
#include <utility>
#include <vector>

#include "trace/budget.hpp"

namespace tickbench::trace {

/// What `throw`, `reject` and "rejected" fail with. The text belongs to the scenario.
struct Thrown {
  std::string_view text;
};

/// Shares its parts, so a list that doubles at every step costs nothing until it is printed.
class Value {
 public:
  Value() = default;
  /// The text must outlive the value.
  explicit Value(std::string_view text) : text_(text) {}
  /// The reason for a rejection.
  // NOLINTNEXTLINE(bugprone-throw-keyword-missing): it is kept to be printed.
  explicit Value(std::exception_ptr error) : text_(""), error_(std::move(error)) {}
  /// The results of `all` and `allSettled`.
  explicit Value(std::vector<Value> items);
  explicit Value(const std::vector<tick::Settled<Value>>& outcomes);

  /// Appends what {v} prints, at the budget's expense.
  void print(std::string& out, Budget& budget, std::size_t nesting = 0) const;

 private:
  Value(std::string_view prefix, Value rest) : Value(std::move(rest)) { prefix_ = prefix; }

  // Printed in this order.
  std::string_view prefix_;
  std::string_view text_ = "undefined";
  std::shared_ptr<const std::vector<Value>> items_;
  std::exception_ptr error_;

  std::size_t depth_ = 0;
};

}  // namespace tickbench::trace
