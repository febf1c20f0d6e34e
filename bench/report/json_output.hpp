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

}  // namespace tickbench
