// From a file to a checked Scenario.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "trace/scenario.hpp"

namespace tickbench::trace {

/// The JSON of one scenario, and what to call it in messages.
struct Source {
  std::string name;
  std::string text;
};

/// The whole file, or each line of a file whose name ends in .jsonl.
std::vector<Source> read_sources(const std::string& path);

/// Looks at everything but `expect`. Errors name the file, the line and the place.
Scenario read_scenario(const Source& source);

/// The lines recorded from each real runtime.
std::map<LoopKind, std::vector<std::string>> read_expectations(const Source& source);

/// The same error, with the file, line and column of its place in front.
std::runtime_error locate(const Source& source, const ScenarioError& error);

}  // namespace tickbench::trace
