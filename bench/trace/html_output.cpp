#include "trace/html_output.hpp"

#include <algorithm>
#include <tick/browser_loop.hpp>
#include <tick/legacy_node_loop.hpp>
#include <tick/node_loop.hpp>

#include "embedded/trace_body.hpp"
#include "embedded/trace_script.hpp"
#include "embedded/trace_style.hpp"
#include "support/json_output.hpp"
#include "support/page_shell.hpp"

namespace tickbench::trace {
namespace {

Json index_or_null(std::optional<std::size_t> index) { return index ? Json(*index) : Json(); }

// How long a timer really waits, by the loop's own conversion and delay policy.
std::uint32_t real_delay(LoopKind loop, double ms, unsigned nesting) {
  const auto whole = [](tick::Milliseconds delay) {
    return static_cast<std::uint32_t>(delay.count());
  };
  switch (loop) {
    case LoopKind::browser:
      return tick::HtmlDelay::apply(whole(tick::BrowserLoop<>::js_delay(ms)), nesting);
    case LoopKind::legacy:
      return tick::LegacyNodeDelay::apply(whole(tick::LegacyNodeLoop<>::js_delay(ms)), nesting);
    default:
      return tick::NodeDelay::apply(whole(tick::NodeLoop<>::js_delay(ms)), nesting);
  }
}

// The shape that page/page.js describes as Run.
Json run_json(const Trace& trace) {
  Json lines = Json::array();
  for (std::size_t line = 0; line < trace.lines.size(); ++line) {
    lines.push_back(trace.lines[line].text);
  }
  Json entries = Json::array();
  std::vector<std::string_view> queues = queues_of(trace.loop);
  std::vector<unsigned> levels;  // Of timer nesting, for each entry so far.
  for (const LogEntry& entry : trace.entries) {
    const unsigned nesting = entry.parent ? levels[*entry.parent] : 0;
    levels.push_back(entry.queue == "timers" ? nesting + 1 : 0);
    if (std::ranges::count(queues, entry.queue) == 0) queues.push_back(entry.queue);
    entries.push_back({{"queue", entry.queue},
                       {"op", entry.op},
                       {"line", entry.line},
                       {"delay", entry.delay_ms},
                       {"wait", real_delay(trace.loop, entry.delay_ms, nesting)},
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

std::string html_page(std::string_view title, std::string_view code, std::span<const Trace> traces,
                      std::span<const LeftOut> left_out) {
  Json absent = Json::array();
  for (const auto& [loop, reason] : left_out)
    absent.push_back(Json::array({name_of(loop), reason}));
  Json runs = Json::array();
  for (const Trace& trace : traces) runs.push_back(run_json(trace));
  return render_page({.title = title,
                      .style = embedded::trace_style,
                      .body = embedded::trace_body,
                      .script = embedded::trace_script},
                     {{"title", title},
                      {"code", code},
                      {"runs", std::move(runs)},
                      {"leftOut", std::move(absent)}});
}

}  // namespace tickbench::trace
