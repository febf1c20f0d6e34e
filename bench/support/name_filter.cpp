#include "support/name_filter.hpp"

#include <regex>
#include <stdexcept>

namespace tickbench {

std::function<bool(const std::string&)> name_filter(const std::string& expression) {
  constexpr std::size_t longest = 4000;  // std::regex parses by recursion.
  if (expression.size() > longest) {
    throw std::runtime_error("--filter is longer than " + std::to_string(longest) + " characters");
  }
  try {
    // libstdc++'s default matcher backtracks, and takes for ever on a slip such as (.*)*x.
    const auto syntax =
        std::regex::ECMAScript | std::regex::nosubs | std::regex_constants::__polynomial;
    return [pattern = std::regex(expression, syntax)](const std::string& name) {
      return std::regex_search(name, pattern);
    };
  } catch (const std::regex_error& error) {
    throw std::runtime_error("--filter '" + expression +
                             "' is not a valid regular expression: " + error.what());
  }
}

}  // namespace tickbench
