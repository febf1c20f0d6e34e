#include "compare/exports.hpp"

#include <fmt/format.h>

#include "compare/sections.hpp"
#include "report/render/exports.hpp"
#include "report/render/html.hpp"
#include "report/sections/sections.hpp"
#include "support/escape.hpp"
#include "support/json_output.hpp"

namespace tickbench::compare {
namespace {

Json describe(const Change& change) {
  Json row;
  row["metric"] = change.metric.key;
  row["verdict"] = name_of(change.verdict);
  row["old"] = change.before;
  row["new"] = change.after;
  row["ratio"] = or_null(change.ratio);
  row["interval"] = change.interval ? Json{change.interval->low, change.interval->high} : Json();
  row["p_value"] = or_null(change.p_value);
  row["processes"] = {change.processes_before, change.processes_after};
  return row;
}

}  // namespace

std::string comparison_json(const Comparison& comparison, std::span<const ResultFile, 2> sides) {
  RowWriter writer;
  for (const Outcome& outcome : comparison.outcomes) {
    Json row;
    row["name"] = outcome.name;
    row["verdict"] = name_of(outcome.verdict);
    row["ratio"] = or_null(outcome.ratio());
    row["note"] = outcome.note;
    Json& metrics = row["metrics"] = Json::array();
    for (const Change& change : outcome.changes) metrics.push_back(describe(change));
    writer.add(row);
  }
  return writer.finish({{"regressed", comparison.regressed()},
                        {"compared", comparison.mean_count},
                        {"geometric_mean", or_null(comparison.geometric_mean)},
                        {"drift", or_null(comparison.drift)},
                        {"threshold", comparison.rule.threshold},
                        {"interleaved", comparison.rule.interleaved},
                        {"differences", report::context_differences(sides[0], sides[1])},
                        {"old", report::describe_file(sides[0])},
                        {"new", report::describe_file(sides[1])}});
}

std::string comparison_csv(const Comparison& comparison) {
  std::string out = "name,metric,verdict,old,new,ratio,ratio_low,ratio_high,note\n";
  for (const Outcome& outcome : comparison.outcomes) {
    const std::string name = escape_csv(outcome.name);
    const std::string note = escape_csv(outcome.note);
    if (outcome.changes.empty()) {
      out += fmt::format("{},,{},,,,,,{}\n", name, name_of(outcome.verdict), note);
    }
    for (const Change& change : outcome.changes) {
      const auto& interval = change.interval;
      out += fmt::format(
          "{},{},{},{},{},{},{},{}\n", name, escape_csv(change.metric.key), name_of(change.verdict),
          change.before, change.after, report::csv_number(change.ratio),
          interval ? fmt::format("{},{}", interval->low, interval->high) : ",", note);
    }
  }
  return out;
}

std::string comparison_page(const Comparison& comparison, const Document& document) {
  Json data;
  data["threshold"] = comparison.rule.threshold;
  Json& changes = data["changes"] = Json::array();
  for (const Outcome& outcome : comparison.outcomes) {
    for (const Change& change : outcome.changes) {
      if (!is_shown(outcome, change) || !change.ratio) continue;
      Json& item = changes.emplace_back();
      item["name"] = escape_terminal(change_title(outcome, change));
      item["verdict"] = name_of(change.verdict);
      item["ratio"] = or_null(change.cost_ratio());
      if (!change.interval) continue;
      const auto [low, high] = *change.interval;
      item["interval"] = change.metric.more_is_better() ? Json{1 / high, 1 / low} : Json{low, high};
    }
  }
  return report::document_page(document.sections().front().title, document, std::move(data));
}

}  // namespace tickbench::compare
