// Where a value stands in a JSON file, which a parsed tree no longer knows.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace tickbench::trace {

/// Where the value at a path such as `main[2].ms` starts. The text must be valid JSON.
std::optional<std::size_t> offset_of(std::string_view json, std::string_view path);

/// Where a key stands that its object already has. A parser would silently drop one of the two.
std::optional<std::size_t> offset_of_repeated_key(std::string_view json);

}  // namespace tickbench::trace
