#include "trace/literals.hpp"

#include "support/escape.hpp"
#include "support/json_output.hpp"

namespace tickbench::trace {

std::string js_string(std::string_view text) {
  return escape_terminal(escape_json_in_script(serialise(text)));
}

}  // namespace tickbench::trace
