#include "trace/html_output.hpp"

#include <fmt/core.h>

#include <concepts>

#include "embedded/trace_body.hpp"
#include "embedded/trace_script.hpp"
#include "embedded/trace_style.hpp"
#include "support/escape.hpp"
#include "trace/listing.hpp"
#include "trace/literals.hpp"

namespace tickbench {
namespace {

template <std::ranges::range Items, std::invocable<typename Items::value_type> ToJson>
std::string json_array(const Items& items, ToJson to_json) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",\n") + to_json(item);
  return '[' + text + ']';
}

std::string json_index(std::optional<std::size_t> index) {
  return index ? std::to_string(*index) : "null";
}

// The shape that page/page.js describes as Run.
std::string run_json(const Trace& trace, const Listing& listing) {
  const auto line_of = [&](const Step* step) { return step ? listing.line_of.at(step) : 0; };
  const auto entry_json = [&](const LogEntry& entry) {
    return fmt::format(
        R"({{"queue":"{}","op":"{}","line":{},"delay":{},"queuedMs":{},"from":{},"until":{}}})",
        entry.queue, entry.step ? name_of(entry.step->op) : "", line_of(entry.step),
        entry.step ? entry.step->ms : 0, entry.queued_ms, entry.from, json_index(entry.until));
  };
  const auto frame_json = [&](const Frame& frame) {
    return fmt::format(
        R"({{"turn":{},"phase":"{}","queue":"{}","ms":{},"event":"{}","line":{},"running":{},)"
        R"("logged":{}}})",
        frame.moment.turn, frame.moment.phase, frame.moment.queue, frame.moment.ms, frame.event,
        line_of(frame.step), json_index(frame.running), frame.lines_logged);
  };
  return fmt::format(
      R"({{"loop":"{}","queues":{},"lines":{},"entries":{},"frames":{}}})", name_of(trace.loop),
      json_array(queues_of(trace.loop), json_string),
      json_array(trace.lines, [](const Line& line) { return json_string(line.text); }),
      json_array(trace.entries, entry_json), json_array(trace.frames, frame_json));
}

}  // namespace

std::string html_page(const Scenario& scenario, std::span<const Trace> traces) {
  const Listing listing = list_steps(scenario);
  const std::string data =
      fmt::format(R"({{"code":{},"runs":{}}})", json_string(listing.code),
                  json_array(traces, [&](const Trace& trace) { return run_json(trace, listing); }));
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
{2}
<script type="application/json" id="data">{3}</script>
<script type="module">{4}</script>
</html>
)",
                     escape_html(scenario.title.empty() ? "Scenario" : scenario.title),
                     embedded::trace_style, embedded::trace_body, escape_json_in_script(data),
                     embedded::trace_script);
}

}  // namespace tickbench
