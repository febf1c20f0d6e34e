#include <stdexcept>
#include <utility>

#include "report/command.hpp"
#include "report/layout.hpp"
#include "report/output.hpp"
#include "report/render/chart_svg.hpp"
#include "report/render/exports.hpp"
#include "report/render/html.hpp"
#include "report/sections/sections.hpp"
#include "results/reader.hpp"
#include "support/files.hpp"

namespace tickbench::report {
namespace {

// With several files, each one's details are already in the side-by-side table.
Document whole_report(std::span<const ResultFile> files, Document history, bool answer_only) {
  const bool is_alone = files.size() == 1;
  Document document;
  // Whoever chooses a metric, or gives enough files for a trend, has asked for that first.
  if (files.size() != 2 && !answer_only) document.add(std::exchange(history, {}));
  for (const ResultFile& file : files) {
    Document own = is_alone && !answer_only ? run_document(file) : answer_document(file);
    if (!is_alone && !answer_only) own.add(problem_sections(file));
    if ((!is_alone || file.title() != file.name) && !own.sections().empty()) {
      Section heading("file", "In " + file.title());
      heading.notes.emplace_back(byline(file), Tone::muted);
      document.add(std::move(heading));
    }
    document.add(std::move(own));
  }
  if (!answer_only) {
    document.add(std::move(history));
    document.add(machine_section(files));
  } else if (document.sections().empty()) {
    throw std::runtime_error("--answer needs the results of tickbench run");
  }
  return document;
}

std::string render_files(std::span<const ResultFile> files, const std::string& format,
                         const ReportOptions& options, const FindSteps& find_steps) {
  if (options.answer_only && format != "text" && format != "markdown") {
    throw std::runtime_error("--answer prints text or markdown");
  }
  const auto metric = results::MetricChoice::parse(options.metric);
  metric.require_in(files);
  if (format == "json") return results_json(files);
  if (format == "csv") return results_csv(files);
  if (format == "svg") {
    if (files.size() > 1) throw std::runtime_error("the svg chart is drawn from one file");
    return headline_svg(files.front());
  }
  const bool has_history = files.size() > 1 || !metric.is_default();
  const History history = history_of(has_history ? files : files.first(0), metric, find_steps);
  if (format == "html") return results_page(files, history);
  return render(whole_report(files, history_sections(history), options.answer_only), format,
                options.output);
}

}  // namespace

int report_command(const ReportOptions& options, const FindSteps& find_steps) {
  const std::string format = prepare_output(options.output, options.files);
  std::vector<ResultFile> files;
  files.reserve(options.files.size());
  for (const std::string& path : options.files) files.push_back(results::read_results(path));
  apply_labels(files, options.labels);
  apply_filter(files, options.filter);
  write_file(options.output.path, render_files(files, format, options, find_steps));
  return 0;
}

}  // namespace tickbench::report
