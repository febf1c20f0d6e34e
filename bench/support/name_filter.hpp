#pragma once

#include <functional>
#include <string>

namespace tickbench {

/// Says whether a name contains a match of an ECMAScript regular expression; "" matches every name.
/// Throws, naming --filter, if the expression is bad or longer than 4,000 characters.
std::function<bool(const std::string& name)> name_filter(const std::string& expression);

}  // namespace tickbench
