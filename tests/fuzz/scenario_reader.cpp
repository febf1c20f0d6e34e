// Feeds bytes to the scenario reader, and whatever it accepts to the translator and every loop.
// Beyond crashes, it looks for a choice that changes the order and for a timeline that changes it.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "trace/html_output.hpp"
#include "trace/javascript.hpp"
#include "trace/listing.hpp"
#include "trace/scenario_reader.hpp"
#include "trace/text_output.hpp"

namespace {

using namespace tickbench::trace;

// Far below the page's own limit, and small enough for hundreds of inputs a second.
constexpr std::size_t max_steps = 1'000;

void exercise(const Source& source, const Scenario& scenario, LoopKind loop,
              const Choices& choices) {
  to_javascript(scenario, loop);
  const auto outcome = [&](const RunOptions& options) -> std::string {
    try {
      const std::array traces{run_scenario(scenario, options)};
      if (options.detail == Detail::timeline)
        html_page(scenario.title, list_steps(scenario).code, traces, {});
      side_by_side(traces, true);
      return plain_text(traces[0]);
    } catch (const ScenarioError& error) {
      return locate(source, error).what();
    }
  };
  if (outcome({.loop = loop, .max_steps = max_steps}) !=
      outcome({loop, Detail::timeline, choices, max_steps})) {
    std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Source source{"input", {data, data + size}};
  Scenario scenario;
  try {
    scenario = read_scenario(source);
    read_expectations(source);
  } catch (const std::runtime_error&) {
    // Refusing is right. If only `expect` was at fault, the scenario still runs.
    if (scenario.main.empty()) return 0;
  }
  for (const LoopKind loop : all_loops) {
    exercise(source, scenario, loop, all_choices().at(size % all_choices().size()));
  }
  return 0;
}
