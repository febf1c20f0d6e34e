#include "trace/value.hpp"

#include <algorithm>

namespace tickbench::trace {

Value::Value(std::vector<Value> items) : text_("") {
  for (const Value& item : items) depth_ = std::max(depth_, item.depth_ + 1);
  // Too deep to print anyway, and destroying an endless chain would overflow the stack.
  if (depth_ > limits::nesting) return;
  items_ = std::make_shared<const std::vector<Value>>(std::move(items));
}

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
  Budget::require(nesting + depth_, limits::nesting, "lists inside each other in one value");
  const auto append = [&](std::string_view text) {
    budget.spend_text(text.size());
    out += text;
  };
  const auto append_list = [&](const auto& items) {
    append("[");
    for (const auto& item : items) {
      if (&item != &items.front()) append(",");
      Value(item).print(out, budget, nesting + 1);
    }
    append("]");
  };
  append(prefix_);
  append(text_);
  if (items_) append_list(*items_);
  if (!error_) return;
  budget.spend_throw();
  try {
    std::rethrow_exception(error_);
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
