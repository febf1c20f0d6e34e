// Feeds arbitrary bytes to the result reader, and whatever it accepts to every renderer.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "compare/command.hpp"
#include "compare/exports.hpp"
#include "compare/sections.hpp"
#include "report/layout.hpp"
#include "report/render/chart_svg.hpp"
#include "report/render/exports.hpp"
#include "report/render/html.hpp"
#include "report/render/markdown.hpp"
#include "report/sections/sections.hpp"
#include "results/reader.hpp"
#include "results/writer.hpp"
#include "support/terminal.hpp"

using namespace tickbench;
using namespace tickbench::compare;
using namespace tickbench::report;
using results::parse_results;

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void render(const tickbench::Document& document) {
  require(render_text(document, {.width = 60}).find('\x1b') == std::string::npos);
  require(render_markdown(document).find('\x1b') == std::string::npos);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  // A form feed, which JSON cannot hold, divides the input into an old and a new file.
  const std::string text(bytes, bytes + size);
  const std::size_t divide = text.find('\f');
  try {
    const std::array files = {parse_results(text.substr(0, divide), "old"),
                              parse_results(text.substr(divide + 1), "new")};
    const std::array three = {files[0], files[1], files[0]};
    Document document = run_document(files[0]);
    const History history = history_of(three, {}, confirmed_steps);
    document.add(history_sections(history));
    document.add(machine_section(files));
    render(document);
    require(nlohmann::json::accept(results_json(files)));
    require(nlohmann::json::accept(result_json(files[0])));

    require(!judge(files[0], files[0], {}).regressed());
    const Comparison comparison = judge(files[0], files[1], {});
    render(comparison_document(comparison, files, ""));
    require(nlohmann::json::accept(comparison_json(comparison, files)));
    results_csv(files);
    comparison_csv(comparison);
    results_page(three, history);
    run_summary(files[0], {.width = 60});
    comparison_page(comparison, comparison_document(comparison, files, ""));
    headline_svg(files[0]);
  } catch (const std::runtime_error&) {
    // Refusing with a message is right; any other exception is a finding.
  }
  return 0;
}
