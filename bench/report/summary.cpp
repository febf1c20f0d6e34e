#include "report/summary.hpp"

#include "report/files.hpp"
#include "report/sections.hpp"

namespace tickbench {
namespace {

constexpr std::size_t kMostDetailRowsOnScreen = 60;
constexpr std::size_t kMostWorkloadsOnScreen = 30;

Document answers_and_problems(const ResultFile& file, const Suite& suite) {
  Document document = summary_sections(suite);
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
  document.add(scoreboard_sections(suite));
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

void print_run_summary(std::string_view result_json) {
  const ResultFile file = parse_results(std::string(result_json), "this run");
  const Suite suite = arrange(file);
  const TextStyle style = text_style_for("");
  const bool is_brief = style.width > 0 && file.benchmarks.size() > kMostDetailRowsOnScreen;
  Suite shown = suite;
  if (is_brief && shown.workloads.size() > kMostWorkloadsOnScreen) {
    std::erase_if(shown.workloads, std::not_fn(&Workload::is_leading));
  }
  Document document = summary_sections(shown);
  if (!is_brief || document.sections().empty()) document.add(detail_sections(suite));
  document.add(problem_sections(file));
  if (const Document scoreboard = scoreboard_sections(suite); !scoreboard.sections().empty()) {
    Section totals = scoreboard.sections().front();
    totals.notes = {
        {"tickbench report FILE shows every workload, size, subject and target.", Tone::muted}};
    document.add(std::move(totals));
  }
  write_file("", render_text(document, style));
}

}  // namespace tickbench
