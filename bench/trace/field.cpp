#include "trace/field.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>

#include "trace/limits.hpp"

namespace tickbench::trace {

void Field::fail(const std::string& cause) const {
  throw ScenarioError(path_at(json_->text(), place_), cause);
}

std::string_view Field::type() const {
  if (is_object()) return "object";
  if (is_string()) return "string";
  if (json_->at(start_) == '[') return "array";
  return std::isalpha(json_->at(start_)) != 0 ? "word" : "number";
}

void Field::require(bool holds, std::string_view wanted) const {
  if (holds) return;
  const bool is_brief = type() == "word" || type() == "number";
  fail(fmt::format("expected {}, found {}", wanted, is_brief ? spelling().substr(0, 60) : type()));
}

const Field::Members& Field::members() const {
  if (members_) return *members_;
  Members found;
  for (auto key = is_object() ? json_->first_in(start_) : std::nullopt; key;) {
    const std::size_t value = *json_->after(*key);
    found.insert_or_assign(Field(*json_, *key, *key).text(), Field(*json_, *key, value));
    key = json_->after(value);
  }
  return *(members_ = std::make_shared<const Members>(std::move(found)));
}

const Field& Field::operator[](std::string_view key) const {
  const auto member = members().find(key);
  if (member == members().end()) fail(fmt::format("\"{}\" is missing", key));
  return member->second;
}

std::size_t Field::length(std::string_view wanted) const {
  std::size_t items = 0;
  for_each_item(wanted, [&items](const Field&) { ++items; });
  return items;
}

void Field::for_each_item(std::string_view wanted,
                          const std::function<void(const Field&)>& visit) const {
  require(type() == "array", wanted);
  for (auto item = json_->first_in(start_); item; item = json_->after(*item)) {
    visit(Field(*json_, *item, *item));
  }
}

std::string Field::text() const {
  require(is_string(), "text");
  const std::string_view quoted = spelling();
  if (quoted.find('\\') != std::string_view::npos) return nlohmann::json::parse(quoted);
  return std::string(quoted.substr(1, quoted.size() - 2));
}

double Field::number() const {
  require(type() == "number", "a number");
  return nlohmann::json::parse(spelling());
}

std::int64_t Field::whole_number(int least) const {
  const double value = type() == "number" ? number() : -1;
  require(value >= least && value <= limits::virtual_ms && std::trunc(value) == value,
          fmt::format("a whole number from {} to {}", least, limits::virtual_ms));
  return static_cast<std::int64_t>(value);
}

}  // namespace tickbench::trace
