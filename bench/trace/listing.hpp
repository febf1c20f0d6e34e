// The one translator from steps to JavaScript, behind --js, the HTML page and the recorder.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "trace/scenario.hpp"

namespace tickbench::trace {

struct Listing {
  std::string code;
  /// The line on which each step starts, counted from 1.
  std::unordered_map<const Step*, std::size_t> line_of;
  /// What the code calls without defining it, `log` and `show` aside.
  std::set<std::string_view> helpers;
};

Listing list_steps(const Scenario& scenario);

}  // namespace tickbench::trace
