#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace tickbench {

using Json = nlohmann::json;

inline Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

/// A file name need not be UTF-8; its stray bytes become U+FFFD.
inline std::string serialise(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Writes `{..., "benchmarks": [...]}` a row a line, which suits grep and diff, without holding
/// every row as a tree.
class RowWriter {
 public:
  void add(const Json& row) { rows_.append(rows_.empty() ? "\n" : ",\n").append(serialise(row)); }

  /// `other_members` must not be empty.
  std::string finish(const Json& other_members) const {
    std::string text = serialise(other_members);
    text.back() = ',';
    return text.append("\n\"benchmarks\":[").append(rows_).append("\n]}\n");
  }

 private:
  std::string rows_;
};

}  // namespace tickbench
