#include "report/render/chart_svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "report/layout.hpp"
#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"
#include "support/escape.hpp"

namespace tickbench::report {
namespace {

constexpr std::size_t most_workloads = 12;
constexpr int chart_width = 860, chart_top = 72, row_height = 42, footer_height = 34;
constexpr double bar_left = 176, bar_width = 360;

constexpr std::string_view chart_style = R"(<style>
text{font:13px system-ui,-apple-system,"Segoe UI",Helvetica,Arial,sans-serif;fill:#1c2430}
.paper{fill:#fff}.ours{fill:#0072b2}.peer{fill:#a9b1bc}.small{font-size:12px;fill:#59636e}
.title{font-size:17px;font-weight:600}.strong{font-weight:600}.end{text-anchor:end}
@media (prefers-color-scheme:dark){text{fill:#e6eaf0}.paper{fill:#0d1117}.ours{fill:#56b4e9}
.peer{fill:#5b6675}.small{fill:#9aa5b4}}
</style>
)";

std::string text(double x, int y, std::string_view classes, std::string_view words) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{}\" class=\"{}\">{}</text>\n", x, y, classes,
                     escape_html(escape_terminal(words)));
}

std::string bar(int y, const Contestant& entry, double longest) {
  const double width = std::max(1.0, bar_width * entry.figure / longest);
  const std::string name = entry.is_ours() ? "" : " " + entry.subject;
  return fmt::format(
             "<rect x=\"{}\" y=\"{}\" width=\"{:.1f}\" height=\"14\" rx=\"2\" class=\"{}\"/>\n",
             bar_left, y, width, entry.is_ours() ? "ours" : "peer") +
         text(bar_left + width + 6, y + 12, "small", format_time(entry.figure) + name);
}

}  // namespace

std::string headline_svg(const ResultFile& file) {
  std::string body;
  int y = chart_top;
  std::size_t shown = 0;
  for (const Workload& workload : arrange(file).workloads) {
    const auto& [size, contest] = workload.headline();
    const Contestant* ours = contest.find(default_subject);
    const Contestant* rival = contest.rival();
    const auto ratio = advantage(ours, rival);
    if (workload.kind != WorkloadKind::throughput || !ratio) continue;
    const double longest = std::max(ours->figure, rival->figure);
    body += text(20, y + 12, "strong", workload.name);
    body += text(20, y + 28, "small", "size " + format_count(size));
    body += bar(y, *ours, longest) + bar(y + 16, *rival, longest);
    body += text(chart_width - 20, y + 12, "strong end", advantage_cell(ratio).text);
    if (const auto worst = workload.worst(); worst && worst->size != size) {
      body += text(chart_width - 20, y + 28, "small end",
                   fmt::format("{} at {}", advantage_cell(worst->advantage).text,
                               format_count(worst->size)));
    }
    y += row_height;
    if (++shown == most_workloads) break;
  }
  if (shown == 0) {
    throw std::runtime_error(fmt::format("{}: the chart needs a workload with both {} and a peer",
                                         file.name, default_subject));
  }
  const std::string title = fmt::format("{} beside the fastest peer", default_subject);
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {0} {1}\" width=\"{0}\" "
      "height=\"{1}\" role=\"img\">\n<title>{2}</title>\n{3}"
      "<rect width=\"{0}\" height=\"{1}\" rx=\"8\" class=\"paper\"/>\n{4}{5}{6}{7}</svg>\n",
      chart_width, y + footer_height, title, chart_style, text(20, 30, "title", title),
      text(20, 50, "small",
           "Time per operation, each pair on its own scale. Peers give the same guarantees. Under "
           "each ratio is that at the worst size."),
      body, text(20, y + 16, "small", byline(file)));
}

}  // namespace tickbench::report
