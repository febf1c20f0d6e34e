#include "results/row_name.hpp"

#include <charconv>

namespace tickbench::results {

std::optional<RowName> RowName::split(std::string_view name) {
  const std::size_t first = name.find('/');
  const std::size_t second = name.find('/', first + 1);
  if (second == std::string_view::npos) return std::nullopt;
  RowName parts{name.substr(0, first), name.substr(first + 1, second - first - 1)};
  const auto [end, error] = std::from_chars(name.begin() + second + 1, name.end(), parts.size);
  const std::string_view rest(end, name.end());
  const bool ends_well = rest.empty() || rest == "/real_time" || rest == "/manual_time";
  return error == std::errc() && ends_well ? std::optional(parts) : std::nullopt;
}

}  // namespace tickbench::results
