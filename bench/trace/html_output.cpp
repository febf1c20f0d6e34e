#include "trace/html_output.hpp"

#include "embedded/trace_body.hpp"
#include "embedded/trace_script.hpp"
#include "embedded/trace_style.hpp"
#include "support/json_output.hpp"
#include "support/page_shell.hpp"
#include "trace/listing.hpp"

namespace tickbench::trace {
namespace {

Json index_or_null(std::optional<std::size_t> index) { return index ? Json(*index) : Json(); }

// The shape that page/page.js describes as Run.
Json run_json(const Trace& trace, const Listing& listing) {
  const auto line_of = [&](const Step* step) { return step ? listing.line_of.at(step) : 0; };
  Json lines = Json::array();
  for (const Line& line : trace.lines) lines.push_back(line.text);
  Json entries = Json::array();
  for (const LogEntry& entry : trace.entries) {
    entries.push_back({{"queue", entry.queue},
                       {"op", entry.step ? name_of(entry.step->op) : ""},
                       {"line", line_of(entry.step)},
                       {"delay", entry.step ? entry.step->ms : 0},
                       {"queuedMs", entry.queued_ms},
                       {"from", entry.from},
                       {"until", index_or_null(entry.until)}});
  }
  Json frames = Json::array();
  for (const Frame& frame : trace.frames) {
    frames.push_back({{"turn", frame.moment.turn},
                      {"phase", frame.moment.phase},
                      {"queue", frame.moment.queue},
                      {"ms", frame.moment.ms},
                      {"event", frame.event},
                      {"line", line_of(frame.step)},
                      {"running", index_or_null(frame.running)},
                      {"logged", frame.lines_logged}});
  }
  return {{"loop", name_of(trace.loop)},
          {"queues", queues_of(trace.loop)},
          {"lines", std::move(lines)},
          {"entries", std::move(entries)},
          {"frames", std::move(frames)}};
}

}  // namespace

std::string html_page(const Scenario& scenario, std::span<const Trace> traces) {
  const Listing listing = list_steps(scenario);
  Json runs = Json::array();
  for (const Trace& trace : traces) runs.push_back(run_json(trace, listing));
  const std::string title = scenario.title.empty() ? "Scenario" : scenario.title;
  return render_page({.title = title,
                      .style = embedded::trace_style,
                      .body = embedded::trace_body,
                      .script = embedded::trace_script},
                     {{"title", title}, {"code", listing.code}, {"runs", std::move(runs)}});
}

}  // namespace tickbench::trace
