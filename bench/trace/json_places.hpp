// Where values stand in a JSON text, which a parsed tree no longer knows. The text must be valid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tickbench::trace {

/// Steps from one value to the next, by their offsets.
class JsonText {
 public:
  explicit JsonText(std::string_view json);

  std::string_view text() const { return text_; }
  char at(std::size_t offset) const { return text_[offset]; }
  std::string_view value_at(std::size_t offset) const;

  std::size_t start() const;
  /// The first item or key of a list or object.
  std::optional<std::size_t> first_in(std::size_t container) const;
  /// The next item, key or value of the same list or object.
  std::optional<std::size_t> after(std::size_t value) const;

 private:
  std::size_t end_of(std::size_t value) const;

  std::string_view text_;
  /// The start and end of each long list and object, so that nesting does not multiply the time.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> long_values_;
};

/// Where the value at a path such as `main[2].ms` starts, or its key; and the other way round.
std::optional<std::size_t> offset_of(std::string_view json, std::string_view path);
std::string path_at(std::string_view json, std::size_t offset);

/// Where a key stands that its object already has. A parser would silently drop one of the two.
std::optional<std::size_t> offset_of_repeated_key(std::string_view json);

}  // namespace tickbench::trace
