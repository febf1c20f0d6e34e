#include "report/output.hpp"

#include <algorithm>
#include <stdexcept>

#include "report/render/markdown.hpp"
#include "support/files.hpp"
#include "support/name_filter.hpp"
#include "support/terminal.hpp"

namespace tickbench::report {

std::string prepare_output(const OutputOptions& output, std::span<const std::string> inputs) {
  for (const std::string& input : inputs) check_distinct(output.path, input);
  check_writable(output.path);
  if (!output.format.empty()) return output.format;
  if (output.path.ends_with(".md")) return "markdown";
  for (std::string format : {"html", "csv", "json", "svg"}) {
    if (output.path.ends_with("." + format)) return format;
  }
  return "text";
}

std::string render(const Document& document, const std::string& format,
                   const OutputOptions& output) {
  return format == "markdown" ? render_markdown(document)
                              : render_text(document, text_style_for(output.path));
}

void apply_filter(std::span<ResultFile> files, const std::string& filter) {
  if (filter.empty()) return;
  const auto matches = name_filter(filter);
  for (ResultFile& file : files) {
    std::erase_if(file.benchmarks, [&](const Benchmark& row) { return !matches(row.run_name); });
  }
  if (std::ranges::all_of(files, [](const ResultFile& file) { return file.benchmarks.empty(); })) {
    throw_nothing_matches(filter);
  }
}

void throw_nothing_matches(const std::string& filter) {
  throw std::runtime_error("--filter '" + filter + "' matches no benchmark");
}

}  // namespace tickbench::report
