#include "report/render/markdown.hpp"

#include "support/escape.hpp"

namespace tickbench::report {
namespace {

void append_markdown_row(std::string& out, const Row& cells) {
  for (const Cell& cell : cells) {
    const bool is_bold = cell.tone == Tone::bad || cell.tone == Tone::heading;
    const char* mark = is_bold && !cell.text.empty() ? "**" : "";
    out.append("| ").append(mark).append(escape_markdown(cell.text)).append(mark).append(" ");
  }
  out += "|\n";
}

}  // namespace

std::string render_markdown(const Document& document) {
  std::string out;
  for (const Section& section : document.sections()) {
    if (!section.title.empty()) out += "### " + escape_markdown(section.title) + "\n\n";
    if (!section.columns.empty()) {
      append_markdown_row(out, section.columns);
      for (const char side : section.alignment) out += side == 'r' ? "|--:" : "|---";
      out += "|\n";
      for (const Row& row : section.rows) append_markdown_row(out, row);
      out += '\n';
    }
    for (const Cell& note : section.notes) out += escape_markdown(note.text) + "\n\n";
    for (const std::string& line : section.commands) out += "    " + escape_terminal(line) + "\n\n";
  }
  if (!out.empty()) out.pop_back();
  return out;
}

}  // namespace tickbench::report
