#include <stdexcept>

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

Document shared_sections(std::span<const ResultFile> files) {
  Document document;
  if (files.size() > 1) document.add(side_by_side_section(files));
  document.add(machine_section(files));
  return document;
}

// With several files, each one's details are already in the side-by-side table.
Document whole_report(std::span<const ResultFile> files) {
  Document document;
  for (const ResultFile& file : files) {
    Document own = files.size() == 1 ? run_document(file) : brief_run_document(file);
    if (files.size() > 1 && !own.sections().empty()) {
      Section heading("file", "In " + file.name);
      heading.notes.emplace_back(byline(file), Tone::muted);
      document.add(std::move(heading));
    }
    document.add(std::move(own));
  }
  document.add(shared_sections(files));
  return document;
}

std::string render_files(std::span<const ResultFile> files, const std::string& format,
                         const OutputOptions& output) {
  if (format == "json") return results_json(files);
  if (format == "csv") return results_csv(files);
  if (format == "html") return results_page(files, shared_sections(files));
  if (format != "svg") return render(whole_report(files), format, output);
  if (files.size() > 1) throw std::runtime_error("the svg chart is drawn from one file");
  return headline_svg(files.front());
}

}  // namespace

int report_command(const ReportOptions& options) {
  const std::string format = prepare_output(options.output, options.files);
  std::vector<ResultFile> files;
  files.reserve(options.files.size());
  for (const std::string& path : options.files) files.push_back(results::read_results(path));
  apply_filter(files, options.filter);
  write_file(options.output.path, render_files(files, format, options.output));
  return 0;
}

}  // namespace tickbench::report
