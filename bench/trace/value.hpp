// The values that a scenario's promises carry. A scenario can only pass them on and print them.
#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <cstddef>
#include <exception>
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

/// Shares its parts, so a list that doubles at every step costs nothing until it is printed. It is
/// one word, since every promise and callback holds one.
class Value {
 public:
  /// `undefined`.
  Value() = default;
  /// The text must outlive the value.
  explicit Value(std::string_view text);
  /// The reason for a rejection.
  explicit Value(std::exception_ptr error);
  /// The results of `all` and `allSettled`.
  explicit Value(std::vector<Value> items);
  explicit Value(const std::vector<tick::Settled<Value>>& outcomes);

  bool is_undefined() const { return !parts_; }

  /// Appends what {v} prints, at the budget's expense.
  void print(std::string& out, Budget& budget, std::size_t nesting = 0) const;

 private:
  struct Parts;
  friend void intrusive_ptr_add_ref(Parts* parts) noexcept;
  friend void intrusive_ptr_release(Parts* parts) noexcept;

  Value(std::string_view prefix, Value rest);
  std::size_t depth() const;

  boost::intrusive_ptr<Parts> parts_;
};

}  // namespace tickbench::trace
