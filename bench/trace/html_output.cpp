#include "trace/html_output.hpp"

#include <algorithm>

#include "embedded/trace_body.hpp"
#include "embedded/trace_script.hpp"
#include "embedded/trace_style.hpp"
#include "support/json_output.hpp"
#include "support/page_shell.hpp"

namespace tickbench::trace {
namespace {

Json index_or_null(std::optional<std::size_t> index) { return index ? Json(*index) : Json(); }

// The shape that page/page.js describes as Run.
Json run_json(const Trace& trace) {
  Json lines = Json::array();
  for (const Line& line : trace.lines) lines.push_back(line.text);
  Json entries = Json::array();
  std::vector<std::string_view> queues = queues_of(trace.loop);
  for (const LogEntry& entry : trace.entries) {
    if (std::ranges::count(queues, entry.queue) == 0) queues.push_back(entry.queue);
    entries.push_back({{"queue", entry.queue},
                       {"op", entry.op},
                       {"line", entry.line},
                       {"delay", entry.delay_ms},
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
                      {"line", frame.line},
                      {"running", index_or_null(frame.running)},
                      {"logged", frame.lines_logged}});
  }
  return {{"loop", name_of(trace.loop)},
          {"queues", queues},
          {"lines", std::move(lines)},
          {"entries", std::move(entries)},
          {"frames", std::move(frames)}};
}

}  // namespace

std::string html_page(std::string_view title, std::string_view code,
                      std::span<const Trace> traces) {
  Json runs = Json::array();
  for (const Trace& trace : traces) runs.push_back(run_json(trace));
  return render_page({.title = title,
                      .style = embedded::trace_style,
                      .body = embedded::trace_body,
                      .script = embedded::trace_script},
                     {{"title", title}, {"code", code}, {"runs", std::move(runs)}});
}

}  // namespace tickbench::trace
