#include "trace/literals.hpp"

#include <nlohmann/json.hpp>

#include "support/escape.hpp"

namespace tickbench {

std::string json_string(std::string_view text) { return nlohmann::json(text).dump(); }

std::string js_string(std::string_view text) {
  return escape_terminal(escape_json_in_script(json_string(text)));
}

}  // namespace tickbench
