// A value in a scenario's JSON that knows its place, so that every complaint can name it.
// It is read from the text when asked for: a parsed tree would take twenty times the file's size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "trace/json_places.hpp"
#include "trace/scenario.hpp"

namespace tickbench::trace {

class Field {
 public:
  using Members = std::map<std::string, Field, std::less<>>;

  /// The outermost value.
  explicit Field(const JsonText& json) : Field(json, json.start(), json.start()) {}

  [[noreturn]] void fail(const std::string& cause) const;
  void require(bool holds, std::string_view wanted) const;

  std::string_view spelling() const { return json_->value_at(start_); }
  bool is_object() const { return json_->at(start_) == '{'; }
  bool is_string() const { return json_->at(start_) == '"'; }
  bool is_null() const { return json_->at(start_) == 'n'; }

  /// None unless it is an object.
  const Members& members() const;
  bool has(std::string_view key) const { return members().contains(key); }
  const Field& operator[](std::string_view key) const;

  /// These two require a list, and describe it as `wanted`.
  std::size_t length(std::string_view wanted) const;
  void for_each_item(std::string_view wanted, const std::function<void(const Field&)>& visit) const;

  std::string text() const;
  double number() const;
  std::int64_t whole_number(int least) const;

 private:
  Field(const JsonText& json, std::size_t place, std::size_t start)
      : json_(&json), place_(place), start_(start) {}

  std::string_view type() const;

  const JsonText* json_;
  std::size_t place_;  // Of its key, if it has one.
  std::size_t start_;
  mutable std::shared_ptr<const Members> members_;
};

/// Reads and checks the list of steps in `main` into the scenario, with the names that they use.
void read_main(const Field& main, Scenario& scenario);

}  // namespace tickbench::trace
