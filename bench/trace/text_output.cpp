#include "trace/text_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "support/escape.hpp"

namespace tickbench::trace {
namespace {

// Padded, so that the columns stand in the same places for every scenario.
const Row moment_headings{"turn", "phase  ", "queue       ", "   ms"};
constexpr std::string_view moment_alignment = "rllr";

Row cells_of(const Moment& moment) {
  return {std::to_string(moment.turn), std::string(moment.phase), std::string(moment.queue),
          std::to_string(moment.ms)};
}

void append(Row& row, const Row& more) { row.insert(row.end(), more.begin(), more.end()); }

struct Column {
  std::string_view heading;
  const Lines& lines;
};

std::size_t row_count(std::span<const Column> columns) {
  std::size_t rows = 0;
  for (const Column& column : columns) rows = std::max(rows, column.lines.size());
  return rows;
}

std::optional<std::size_t> first_difference(std::span<const Column> columns) {
  const Lines& first = columns.front().lines;
  for (std::size_t row = 0, rows = row_count(columns); row < rows; ++row) {
    for (const Column& column : columns) {
      if (row == column.lines.size() || column.lines[row].text != first[row].text) return row;
    }
  }
  return std::nullopt;
}

Section table(std::span<const Column> columns, std::size_t begin, std::size_t end, bool explain) {
  Section section("", "", "r", {"line"});
  for (const Column& column : columns) {
    if (explain) append(section.columns, moment_headings);
    section.columns.emplace_back(std::string(column.heading));
    section.alignment.append(explain ? moment_alignment : "").append("l");
  }
  section.columns.emplace_back();

  const auto difference = first_difference(columns);
  for (std::size_t index = begin; index < end; ++index) {
    Row& row = section.rows.emplace_back(Row{std::to_string(index + 1)});
    for (const Column& column : columns) {
      const bool has_ended = index >= column.lines.size();
      if (explain) {
        append(row, has_ended ? Row(moment_headings.size()) : cells_of(column.lines[index].moment));
      }
      row.push_back(has_ended ? Cell("(ended)", Tone::muted)
                              : Cell(std::string(column.lines[index].text)));
    }
    if (index == difference) row.emplace_back("<- first difference", Tone::bad);
  }
  return section;
}

std::string text_of(Section section, TextStyle style) {
  Document document;
  document.add(std::move(section));
  return render_text(document, style);
}

}  // namespace

std::string plain_text(const Line& line) {
  std::string text;
  std::string_view rest = line.text;
  for (std::size_t end = 0; (end = rest.find_first_of("\n\t")) != std::string_view::npos;) {
    text += escape_terminal(rest.substr(0, end)) + rest[end];
    rest.remove_prefix(end + 1);
  }
  return text + escape_terminal(rest) + '\n';
}

std::string plain_text(const Trace& trace) {
  std::string text;
  for (std::size_t line = 0; line < trace.lines.size(); ++line)
    text += plain_text(trace.lines[line]);
  return text;
}

std::string explained_text(const Trace& trace, TextStyle style) {
  Section section("", "", std::string(moment_alignment) + 'l', moment_headings);
  section.columns.emplace_back("line");
  for (std::size_t index = 0; index < trace.lines.size(); ++index) {
    const Line line = trace.lines[index];
    section.rows.emplace_back(cells_of(line.moment)).emplace_back(std::string(line.text));
  }
  return text_of(std::move(section), style);
}

std::string side_by_side(std::span<const Trace> traces, bool explain, TextStyle style) {
  std::vector<Column> columns;
  for (const Trace& trace : traces) columns.push_back({name_of(trace.loop), trace.lines});
  const bool agree = columns.size() > 1 && !first_difference(columns);
  return text_of(table(columns, 0, row_count(columns), explain), style) +
         (agree ? "\nThe loops agree.\n" : "");
}

std::string mismatch_text(const Trace& trace, const std::vector<std::string>& expected,
                          TextStyle style) {
  constexpr std::size_t context = 8;
  Lines expected_lines;
  for (const std::string& text : expected) expected_lines.push_back({text});
  const std::array columns{Column{"expected", expected_lines},
                           Column{name_of(trace.loop), trace.lines}};
  const auto row = first_difference(columns);
  if (!row) return "";
  const std::size_t begin = *row - std::min(*row, context);
  const std::size_t end = std::min(*row + context, row_count(columns));
  return fmt::format("line {} differs\n", *row + 1) +
         text_of(table(columns, begin, end, false), style);
}

}  // namespace tickbench::trace
