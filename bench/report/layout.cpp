#include "report/layout.hpp"

#include <algorithm>

#include "report/sections/sections.hpp"
#include "support/escape.hpp"
#include "support/files.hpp"

namespace tickbench::report {
namespace {

// With the line that says where the results were saved, that makes 50.
constexpr std::ptrdiff_t most_summary_lines = 49;

Section pointer_to_the_rest(const ResultFile& file) {
  Section section("next", "");
  section.notes.emplace_back(
      "Every loss and every figure: tickbench report " + escape_shell(file.name), Tone::muted);
  return section;
}

std::ptrdiff_t lines_in(const std::string& text) { return std::ranges::count(text, '\n'); }

std::string fitted_answer(const ResultFile& file, const Suite& suite, TextStyle style,
                          std::ptrdiff_t room) {
  std::string text;
  for (const Brevity brevity : {Brevity{}, Brevity{8, 3}, Brevity{4, 3}, Brevity{2, 3}}) {
    text = render_text(answer_sections(file, suite, brevity), style);
    if (lines_in(text) <= room) return text;
  }
  // A terminal that is too narrow for the tables may as well wrap them itself.
  return style.width == 0 ? text : fitted_answer(file, suite, {.colour = style.colour}, room);
}

}  // namespace

Document answer_document(const ResultFile& file) {
  Document document = answer_sections(file, arrange(file));
  if (!document.sections().empty()) document.add(pointer_to_the_rest(file));
  return document;
}

Document run_document(const ResultFile& file) {
  const Suite suite = arrange(file);
  Document document = answer_sections(file, suite);
  document.add(loss_section(suite));
  document.add(overview_sections(suite));
  document.add(problem_sections(file));
  document.add(detail_sections(suite));
  return document;
}

std::string byline(const ResultFile& file) {
  std::string line;
  for (const std::string& part :
       {file.context_value("cpu"), file.context_value("compiler"),
        file.context_value("commit").substr(0, 18), file.context_value("date").substr(0, 10)}) {
    if (!part.empty()) line += (line.empty() ? "" : " · ") + part;
  }
  return line;
}

std::string run_summary(const ResultFile& file, TextStyle style) {
  const auto text_of = [&](const Section& section) {
    Document alone;
    alone.add(section);
    return render_text(alone, style);
  };
  const Suite suite = arrange(file);
  const std::string pointer = text_of(pointer_to_the_rest(file));
  const std::ptrdiff_t room = most_summary_lines - lines_in(pointer);
  std::string text = fitted_answer(file, suite, style, room);
  Document rest = problem_sections(file);
  rest.add(detail_sections(suite));
  for (const Section& section : rest.sections()) {
    const std::string more = (text.empty() ? "" : "\n") + text_of(section);
    if (lines_in(text) + lines_in(more) > room) break;
    text += more;
  }
  return text + pointer;
}

void print_run_summary(const ResultFile& file) {
  write_file("", run_summary(file, text_style_for("")));
}

}  // namespace tickbench::report
