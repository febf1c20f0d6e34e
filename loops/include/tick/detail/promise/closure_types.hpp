// Tells a lambda's type from other classes, which only its name does.
#pragma once

#include <string_view>

namespace tick::detail {

template <class T>
constexpr bool is_closure() {
  // It ends in "T = main()::<lambda(int)>]", or under clang in "T = (lambda at main.cpp:3:5)]".
  constexpr std::string_view name = __PRETTY_FUNCTION__;
#ifdef __clang__
  return name.find("T = (lambda at ") != name.npos && name.ends_with(")]");
#else
  return name.find("<lambda(") != name.npos && name.ends_with(")>]");
#endif
}

}  // namespace tick::detail
