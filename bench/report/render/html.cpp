#include "report/render/html.hpp"

#include <array>
#include <stdexcept>

#include "embedded/chart_library.hpp"
#include "embedded/report_script.hpp"
#include "embedded/report_style.hpp"
#include "report/contests.hpp"
#include "report/layout.hpp"
#include "report/sections/sections.hpp"
#include "support/escape.hpp"
#include "support/json_output.hpp"
#include "support/page_shell.hpp"

namespace tickbench::report {
namespace {

constexpr std::array tone_names = {"plain", "good", "bad", "warning", "muted", "heading"};
constexpr std::array role_names = {"peer", "runtime", "own", "choice", "variant", "repeat"};
constexpr std::array step_names = {"", "worse", "better"};
constexpr std::array kind_names = {"throughput", "latency", "load", "clamp", "memory"};

Json describe(const Row& cells) {
  Json list = Json::array();
  for (const Cell& cell : cells) {
    const std::string text = escape_terminal(cell.text);
    const char* tone = tone_names[static_cast<std::size_t>(cell.tone)];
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

Json describe(const Contestant& entry, const Contestant* yardstick, WorkloadKind kind) {
  Json item;
  item["subject"] = entry.subject;
  item["role"] = role_names[static_cast<std::size_t>(entry.role)];
  if (entry.is_loop()) item["loop"] = entry.family;
  item["figure"] = entry.figure.value;
  item["spread"] = or_null(entry.figure.spread);
  item["label"] = marked_subject(entry);
  if (entry.role == Role::choice || entry.role == Role::own) {
    item["standing"] = standing_cell(standing(&entry, yardstick)).text;
  }
  if (kind == WorkloadKind::clamp) item["delays"] = nesting_delays(*entry.benchmark);
  if (kind != WorkloadKind::latency && kind != WorkloadKind::load) return item;
  for (const char* name : {"p50_ns", "p90_ns", "p99_ns", "p999_ns", "max_ns", "cpu_percent"}) {
    item["counters"][name] = or_null(entry.benchmark->counter(name));
  }
  return item;
}

Json describe(const Workload& workload) {
  Json item;
  item["name"] = workload.name;
  item["kind"] = kind_names[static_cast<std::size_t>(workload.kind)];
  item["byQueue"] = workload.api() == Api::queue;
  item["what"] = explanation_of(workload);
  item["headline"] = workload.headline().first;
  for (const auto& [size, contest] : workload.by_size) {
    Json& sized = item["contests"].emplace_back();
    sized["size"] = size;
    if (const Contestant* pick = contest.pick()) sized["pick"] = pick->subject;
    const Contestant* yardstick = contest.yardstick();
    if (yardstick != nullptr) {
      sized["yardstick"] = {marked_subject(*yardstick), yardstick->figure.value};
    }
    for (const Contestant& entry : contest.entries) {
      sized["entries"].push_back(describe(entry, yardstick, workload.kind));
    }
  }
  return item;
}

Json describe(const ResultFile& file) {
  const Suite suite = arrange(file);
  Json run;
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

Json describe(const History& history) {
  Json lines = Json::object();
  for (const History::Line& line : history.lines) {
    Json& points = lines[escape_terminal(line.name)] = Json::array();
    for (const History::Point& point : line.points) {
      points.push_back(
          Json::array({or_null(point.value), step_names[static_cast<std::size_t>(point.step)]}));
    }
  }
  return {{"isTime", history.metric.is_duration()}, {"lines", std::move(lines)}};
}

}  // namespace

std::string document_page(std::string_view title, const Document& document, Json data) {
  if (embedded::chart_library.empty()) {
    throw std::runtime_error(
        "this tickbench has no charts: install libjs-chart.js and build again");
  }
  data["sections"] = describe(document);
  return render_page({.title = title,
                      .style = embedded::report_style,
                      .library = embedded::chart_library,
                      .script = embedded::report_script},
                     data);
}

std::string results_page(std::span<const ResultFile> files, const History& history) {
  Json data;
  data["defaultSubject"] = default_subject;
  const std::vector<std::string> titles = titles_of(files);
  for (std::size_t i = 0; i < files.size(); ++i) {
    data["runs"].emplace_back(describe(files[i]))["name"] = titles[i];
  }
  if (history.is_charted()) data["history"] = describe(history);
  Document shared = history_sections(history);
  shared.add(machine_section(files));
  const std::string others =
      files.size() > 1 ? " and " + std::to_string(files.size() - 1) + " more" : "";
  return document_page(titles.front() + others, shared, std::move(data));
}

}  // namespace tickbench::report
