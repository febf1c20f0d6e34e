#include "report/layout.hpp"

#include "report/sections/sections.hpp"
#include "support/files.hpp"
#include "support/terminal.hpp"

namespace tickbench::report {
namespace {

constexpr std::size_t most_detail_rows_on_screen = 60;
constexpr std::size_t most_workloads_on_screen = 30;

Document answers_and_problems(const ResultFile& file, const Suite& suite) {
  Document document = answer_sections(suite);
  document.add(problem_sections(file));
  return document;
}

}  // namespace

Document brief_run_document(const ResultFile& file) {
  return answers_and_problems(file, arrange(file));
}

Document run_document(const ResultFile& file) {
  const Suite suite = arrange(file);
  Document document = answers_and_problems(file, suite);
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

void print_run_summary(const ResultFile& file) {
  const Suite suite = arrange(file);
  const TextStyle style = text_style_for("");
  const bool is_brief = style.width > 0 && file.benchmarks.size() > most_detail_rows_on_screen;
  Suite shown = suite;
  if (is_brief && shown.workloads.size() > most_workloads_on_screen) {
    std::erase_if(shown.workloads, std::not_fn(&Workload::is_leading));
  }
  Document document = answer_sections(shown);
  if (!is_brief || document.sections().empty()) document.add(detail_sections(suite));
  document.add(problem_sections(file));
  if (is_brief) {
    Section more("next", "");
    more.notes.emplace_back("tickbench report FILE shows every workload, size and subject.",
                            Tone::muted);
    document.add(std::move(more));
  }
  write_file("", render_text(document, style));
}

}  // namespace tickbench::report
