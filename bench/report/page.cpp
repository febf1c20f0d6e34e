#include "report/page.hpp"

#include <array>

#include "embedded/chart_library.hpp"
#include "embedded/report_script.hpp"
#include "embedded/report_style.hpp"
#include "report/comparison_sections.hpp"
#include "report/escape.hpp"
#include "report/json_output.hpp"
#include "report/suite.hpp"
#include "report/summary.hpp"

namespace tickbench {
namespace {

constexpr std::array kToneNames = {"plain", "good", "bad", "warning", "muted"};
constexpr std::array kKindNames = {"throughput", "latency", "load", "clamp", "memory"};

Json describe(const Row& cells) {
  Json list = Json::array();
  for (const Cell& cell : cells) {
    const std::string text = escape_terminal(cell.text);
    const char* tone = kToneNames[static_cast<std::size_t>(cell.tone)];
    list.push_back(cell.tone == Tone::plain ? Json(text) : Json::array({text, tone}));
  }
  return list;
}

Json describe(const Document& document) {
  Json list = Json::array();
  for (const Section& section : document.sections()) {
    Json& item = list.emplace_back();
    item["topic"] = section.topic;
    item["title"] = escape_terminal(section.title);
    item["alignment"] = section.alignment;
    item["columns"] = describe(section.columns);
    item["notes"] = describe(section.notes);
    item["commands"] = section.commands;
    Json& rows = item["rows"] = Json::array();
    for (const Row& row : section.rows) rows.push_back(describe(row));
  }
  return list;
}

Json describe(const Contestant& entry, Kind kind) {
  Json item;
  item["subject"] = entry.subject;
  item["figure"] = entry.figure;
  item["spread"] = or_null(entry.spread);
  if (entry.is_weaker()) item["weaker"] = entry.benchmark->label;
  if (kind == Kind::clamp) item["delays"] = nesting_delays(*entry.benchmark);
  if (kind != Kind::latency && kind != Kind::load) return item;
  for (const char* name : {"p50_ns", "p90_ns", "p99_ns", "p999_ns", "max_ns", "cpu_percent"}) {
    item["counters"][name] = or_null(entry.benchmark->counter(name));
  }
  return item;
}

Json describe(const Workload& workload) {
  Json item;
  item["name"] = workload.name;
  item["kind"] = kKindNames[static_cast<std::size_t>(workload.kind)];
  item["headline"] = workload.headline().first;
  for (const auto& [size, contest] : workload.by_size) {
    Json& sized = item["contests"].emplace_back();
    sized["size"] = size;
    if (const Contestant* pick = contest.pick()) sized["pick"] = pick->subject;
    if (const Contestant* rival = contest.rival()) sized["rival"] = rival->subject;
    for (const Contestant& entry : contest.entries) {
      sized["entries"].push_back(describe(entry, workload.kind));
    }
  }
  return item;
}

Json describe(const ResultFile& file) {
  const Suite suite = arrange(file);
  Json run;
  run["name"] = file.name;
  run["byline"] = byline(file);
  run["sections"] = describe(run_document(file));
  Json& workloads = run["workloads"] = Json::array();
  for (const Workload& workload : suite.workloads) workloads.push_back(describe(workload));
  Json& others = run["others"] = Json::array();
  for (const Benchmark* benchmark : suite.others) {
    others.push_back(Json::array(
        {benchmark->name, or_null(median(benchmark->real_ns)), or_null(time_spread(*benchmark))}));
  }
  return run;
}

// The scripts are joined into one module, where each sees the others' names already.
std::string without_imports(std::string_view scripts) {
  std::string joined(scripts);
  for (std::size_t at = 0; (at = joined.find("\nimport ", at)) != std::string::npos;) {
    joined.erase(at, joined.find(';', at) + 1 - at);
  }
  return joined;
}

std::string page(std::string_view title, const Json& data) {
  std::string html = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>)";
  html.append(title).append("</title>\n<style>\n").append(embedded::report_style);
  html.append("</style>\n</head>\n<body>\n<noscript>This page needs JavaScript.</noscript>\n");
  html.append(R"(<script id="data" type="application/json">)");
  html.append(escape_json_in_script(serialise(data))).append("</script>\n");
  html.append("<script>\n").append(embedded::chart_library).append("</script>\n");
  html.append("<script type=\"module\">\n").append(without_imports(embedded::report_script));
  return html.append("</script>\n</body>\n</html>\n");
}

}  // namespace

std::string results_page(std::span<const ResultFile> files, const Document& shared) {
  Json data;
  data["sections"] = describe(shared);
  for (const ResultFile& file : files) data["runs"].push_back(describe(file));
  return page("tickbench report", data);
}

std::string comparison_page(const Comparison& comparison, const Document& document) {
  Json data;
  data["sections"] = describe(document);
  data["threshold"] = comparison.rule.threshold;
  Json& changes = data["changes"] = Json::array();
  for (const Outcome& outcome : comparison.outcomes) {
    for (const Change& change : outcome.changes) {
      if (!is_shown(change) || !change.ratio) continue;
      Json& item = changes.emplace_back();
      item["name"] = change_title(outcome, change);
      item["verdict"] = name_of(change.verdict);
      item["ratio"] = *change.ratio;
      if (change.interval) item["interval"] = {change.interval->low, change.interval->high};
    }
  }
  return page("tickbench comparison", data);
}

}  // namespace tickbench
