// What all_settled fulfils with, and what any rejects with.
#pragma once

#include <exception>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include <tick/promise_types.hpp>

namespace tick {

/// One outcome from all_settled: `value` if it was fulfilled, else `error`.
template <PromiseValue T>
struct Settled {
  using value_type = ValueOf<T>;
  std::optional<value_type> value;
  std::exception_ptr error;
};

/// What `any` rejects with when no input is fulfilled.
class AggregateError : public std::runtime_error {
 public:
  explicit AggregateError(std::vector<std::exception_ptr> errors)
      : std::runtime_error("all promises were rejected"), errors_(std::move(errors)) {}
  const std::vector<std::exception_ptr>& errors() const noexcept { return errors_; }

 private:
  std::vector<std::exception_ptr> errors_;
};

}  // namespace tick
