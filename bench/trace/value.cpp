#include "trace/value.hpp"

#include <algorithm>
#include <optional>

namespace tickbench::trace {

struct Value::Parts {
  // Printed in this order.
  std::string_view text{};
  std::optional<Value> rest{};
  std::optional<std::vector<Value>> items{};
  std::exception_ptr error{};

  std::size_t depth = 0;
  std::size_t holders = 0;
};

void intrusive_ptr_add_ref(Value::Parts* parts) noexcept { ++parts->holders; }
void intrusive_ptr_release(Value::Parts* parts) noexcept {
  if (--parts->holders == 0) delete parts;
}

Value::Value(std::string_view text) : parts_(new Parts{.text = text}) {}
Value::Value(std::exception_ptr error) : parts_(new Parts{.error = std::move(error)}) {}
Value::Value(std::string_view prefix, Value rest) : Value(prefix) {
  parts_->depth = rest.depth();
  parts_->rest = std::move(rest);
}

Value::Value(std::vector<Value> items) : parts_(new Parts) {
  for (const Value& item : items) parts_->depth = std::max(parts_->depth, item.depth() + 1);
  // Too deep to print anyway, and destroying an endless chain would overflow the stack.
  if (parts_->depth <= limits::nesting) parts_->items = std::move(items);
}

std::size_t Value::depth() const { return parts_ ? parts_->depth : 0; }

Value::Value(const std::vector<tick::Settled<Value>>& outcomes) {
  std::vector<Value> items;
  items.reserve(outcomes.size());
  for (const auto& outcome : outcomes) {
    items.push_back(outcome.value ? Value("fulfilled:", *outcome.value)
                                  : Value("rejected:", Value(outcome.error)));
  }
  *this = Value(std::move(items));
}

void Value::print(std::string& out, Budget& budget, std::size_t nesting) const {
  Budget::require(nesting + depth(), limits::nesting, "lists inside each other in one value");
  const auto append = [&](std::string_view text) { budget.append(out, text); };
  const auto append_list = [&](const auto& items) {
    append("[");
    for (const auto& item : items) {
      if (&item != &items.front()) append(",");
      Value(item).print(out, budget, nesting + 1);
    }
    append("]");
  };
  if (!parts_) return append("undefined");
  append(parts_->text);
  if (parts_->rest) parts_->rest->print(out, budget, nesting);
  if (parts_->items) append_list(*parts_->items);
  if (!parts_->error) return;
  budget.spend_throw();
  try {
    std::rethrow_exception(parts_->error);
  } catch (const Thrown& thrown) {
    append(thrown.text);
  } catch (const tick::AggregateError& aggregate) {
    append("AggregateError");
    append_list(aggregate.errors());
  } catch (const tick::TypeError&) {
    append("TypeError");
  }
}

}  // namespace tickbench::trace
