#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"

namespace tickbench::report {
namespace {

using Point = History::Point;

Cell value_cell(const History& history, const Point& point) {
  if (point.value) {
    const std::string noise = format_spread(point.spread);
    return history.format(*point.value) + (noise.empty() ? "" : " " + noise);
  }
  if (point.benchmark == nullptr) return {};
  if (point.benchmark->failed()) return {"failed", Tone::bad};
  return point.benchmark->skipped() ? "skipped" : "no " + history.metric.title();
}

std::string change_between(const Point& before, const Point& after) {
  return before.value > 0 && after.value > 0 ? format_change(*after.value / *before.value) : "";
}

// From zero up, so that noise looks as small as it is.
std::string bars_of(const History::Line& line) {
  constexpr std::array bars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const double highest = std::ranges::max(line.points, {}, &Point::value).value.value_or(0);
  std::string text;
  for (const Point& point : line.points) {
    const double share = highest > 0 ? std::max(point.value.value_or(0), 0.0) / highest : 0;
    text += point.value ? bars[static_cast<std::size_t>(share * 7.49)] : "·";
  }
  return text;
}

Cell steps_of(const History& history, const History::Line& line) {
  Cell cell;
  for (std::size_t file = 0; file < line.points.size(); ++file) {
    const Point& point = line.points[file];
    if (point.step == Point::Step::none) continue;
    const bool is_worse = point.step == Point::Step::worse;
    cell.text +=
        fmt::format("{}{} in {} {}", cell.text.empty() ? "" : ", ", is_worse ? "worse" : "better",
                    history.titles[file], change_between(line.points[point.since], point));
    cell.tone = is_worse || cell.tone == Tone::bad ? Tone::bad : Tone::good;
  }
  return cell;
}

Section trends(const History& history) {
  Section section("history", fmt::format("History: {}", history.quantity()), "llrrl",
                  {"name", "trend", "first", "last", "confirmed steps"});
  for (const History::Line& line : history.lines) {
    section.rows.push_back({line.name, bars_of(line), value_cell(history, line.points.front()),
                            value_cell(history, line.points.back()), steps_of(history, line)});
  }
  std::stable_partition(section.rows.begin(), section.rows.end(),
                        [](const Row& row) { return !row[4].text.empty(); });
  section.notes.emplace_back(
      "Files are in the order given. A step is confirmed as by tickbench compare, which takes four "
      "processes a file.",
      Tone::muted);
  return section;
}

Section side_by_side(const History& history) {
  const std::size_t files = history.titles.size();
  Section section("side-by-side",
                  fmt::format("Side by side: {}{}", history.quantity(),
                              files > 1 ? ", and its change from the first file" : ""),
                  "lr", {"name"});
  for (std::size_t file = 0; file < files; ++file) {
    section.columns.emplace_back(history.titles[file]);
    if (file > 0)
      section.columns.emplace_back(files > 2 ? fmt::format("change {}", file) : "change");
  }
  for (const History::Line& line : history.lines) {
    Row& row = section.rows.emplace_back(Row{line.name});
    for (const Point& point : line.points) {
      row.push_back(value_cell(history, point));
      if (&point != line.points.data()) row.emplace_back(change_between(line.points[0], point));
    }
  }
  section.notes.emplace_back("These are plain figures; tickbench compare gives verdicts.",
                             Tone::muted);
  return section;
}

}  // namespace

Document history_sections(const History& history) {
  Document document;
  if (history.is_charted()) document.add(trends(history));
  document.add(side_by_side(history));
  return document;
}

}  // namespace tickbench::report
