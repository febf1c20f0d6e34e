#include "trace/text_output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/escape.hpp"

namespace tickbench {
namespace {

struct Column {
  std::string heading;
  std::vector<std::string_view> lines;
  std::vector<std::string> notes{};  // Shown before each line, but not compared.

  std::string cell(std::size_t row) const {
    if (row >= lines.size()) return "";
    return (notes.empty() ? "" : notes[row]) + escape_terminal(lines[row]);
  }
};

constexpr std::string_view moment_heading = "turn  phase    queue            ms  ";

std::string describe(const Moment& moment) {
  return fmt::format("{:>4}  {:<7}  {:<12} {:>6}  ", moment.turn, moment.phase, moment.queue,
                     moment.ms);
}

Column column_of(const Trace& trace, bool explain) {
  Column column{std::string(explain ? moment_heading : "").append(name_of(trace.loop)), {}};
  for (const Line& line : trace.lines) {
    column.lines.push_back(line.text);
    if (explain) column.notes.push_back(describe(line.moment));
  }
  return column;
}

std::size_t row_count(std::span<const Column> columns) {
  std::size_t rows = 0;
  for (const Column& column : columns) rows = std::max(rows, column.lines.size());
  return rows;
}

std::optional<std::size_t> first_difference(std::span<const Column> columns) {
  const auto& first = columns.front().lines;
  std::optional<std::size_t> earliest;
  for (const Column& column : columns) {
    if (column.lines == first) continue;
    const auto row = std::ranges::mismatch(first, column.lines).in1 - first.begin();
    earliest = std::min<std::size_t>(earliest.value_or(row), row);
  }
  return earliest;
}

std::string table(std::span<const Column> columns, std::size_t begin, std::size_t end) {
  // One long line must not pad every other row.
  constexpr std::size_t widest = 80;
  std::vector<std::size_t> widths;
  for (const Column& column : columns) {
    std::size_t width = column.heading.size();
    for (std::size_t row = begin; row < end; ++row) {
      width = std::max(width, column.cell(row).size());
    }
    widths.push_back(std::min(width, widest));
  }

  std::string text;
  const auto add_row = [&](const auto& cell_of, bool marked) {
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const std::string_view lead = index > 0 ? " | " : marked ? "> " : "  ";
      text += fmt::format("{}{:<{}}", lead, cell_of(index), widths[index]);
    }
    if (marked) text += "  <- first difference";
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  };
  add_row([&](std::size_t index) { return columns[index].heading; }, false);
  add_row([&](std::size_t index) { return std::string(widths[index], '-'); }, false);
  const auto difference = first_difference(columns);
  for (std::size_t row = begin; row < end; ++row) {
    add_row([&](std::size_t index) { return columns[index].cell(row); }, row == difference);
  }
  return text;
}

}  // namespace

std::string plain_text(const Trace& trace) {
  std::string text;
  for (const Line& line : trace.lines) {
    std::string_view rest = line.text;
    for (std::size_t end = 0; (end = rest.find_first_of("\n\t")) != std::string_view::npos;) {
      text += escape_terminal(rest.substr(0, end)) + rest[end];
      rest.remove_prefix(end + 1);
    }
    text += escape_terminal(rest) + '\n';
  }
  return text;
}

std::string explained_text(const Trace& trace) {
  std::string text = std::string(moment_heading) + "line\n";
  for (const Line& line : trace.lines) {
    text += describe(line.moment) + escape_terminal(line.text) + '\n';
  }
  return text;
}

std::string side_by_side(std::span<const Trace> traces, bool explain) {
  std::vector<Column> columns;
  for (const Trace& trace : traces) columns.push_back(column_of(trace, explain));
  const bool agree = columns.size() > 1 && !first_difference(columns);
  return table(columns, 0, row_count(columns)) + (agree ? "\nThe loops agree.\n" : "");
}

std::string mismatch_text(const Trace& trace, const std::vector<std::string>& expected) {
  constexpr std::size_t context = 8;
  const std::array columns{Column{"expected", {expected.begin(), expected.end()}},
                           column_of(trace, false)};
  const auto row = first_difference(columns);
  if (!row) return "";
  return fmt::format("line {} differs\n", *row + 1) +
         table(columns, *row - std::min(*row, context),
               std::min(*row + context, row_count(columns)));
}

}  // namespace tickbench
