// A JSON value that knows its place in the scenario, so that every complaint can name it.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "trace/limits.hpp"
#include "trace/scenario.hpp"

namespace tickbench::trace {

struct Field {
  const nlohmann::json& value;
  std::string place;

  [[noreturn]] void fail(const std::string& cause) const { throw ScenarioError(place, cause); }

  void require(bool holds, std::string_view wanted) const {
    if (holds) return;
    const bool is_brief = value.is_number() || value.is_boolean() || value.is_null();
    fail(fmt::format("expected {}, found {}", wanted, is_brief ? value.dump() : value.type_name()));
  }

  bool has(const char* key) const { return value.contains(key); }

  Field operator[](const std::string& key) const {
    if (!value.contains(key)) fail(fmt::format("\"{}\" is missing", key));
    return {value[key], place.empty() ? key : place + '.' + key};
  }

  Field item(std::size_t index) const {
    return {value[index], fmt::format("{}[{}]", place, index)};
  }

  std::size_t length(std::string_view wanted) const {
    require(value.is_array(), wanted);
    return value.size();
  }

  const std::string& text() const {
    require(value.is_string(), "text");
    return value.get_ref<const std::string&>();
  }

  std::int64_t whole_number(int least) const {
    const double number = value.is_number() ? value.get<double>() : -1;
    require(number >= least && number <= limits::virtual_ms && std::trunc(number) == number,
            fmt::format("a whole number from {} to {}", least, limits::virtual_ms));
    return static_cast<std::int64_t>(number);
  }
};

/// Reads and checks the list of steps in `main`, adding the names that they use to `names`.
Body read_main(const Field& main, std::vector<std::string>& names);

}  // namespace tickbench::trace
