#include "report/headline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "report/escape.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"
#include "report/summary.hpp"

namespace tickbench {
namespace {

constexpr std::size_t kMostWorkloads = 12;
constexpr int kWidth = 860, kTop = 72, kRowHeight = 42, kFooter = 34;
constexpr double kBarLeft = 176, kBarWidth = 360;

constexpr std::string_view kStyle = R"(<style>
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
  const double width = std::max(1.0, kBarWidth * entry.figure / longest);
  const std::string name = entry.is_ours() ? "" : " " + entry.subject;
  return fmt::format(
             "<rect x=\"{}\" y=\"{}\" width=\"{:.1f}\" height=\"14\" rx=\"2\" class=\"{}\"/>\n",
             kBarLeft, y, width, entry.is_ours() ? "ours" : "peer") +
         text(kBarLeft + width + 6, y + 12, "small", format_time(entry.figure) + name);
}

}  // namespace

std::string headline_svg(const ResultFile& file) {
  std::string body;
  int y = kTop;
  std::size_t shown = 0;
  for (const Workload& workload : arrange(file).workloads) {
    const auto& [size, contest] = workload.headline();
    const Contestant* ours = contest.find(kDefaultSubject);
    const Contestant* rival = contest.rival();
    const auto ratio = advantage(ours, rival);
    if (workload.kind != Kind::throughput || !ratio) continue;
    const double longest = std::max(ours->figure, rival->figure);
    body += text(20, y + 12, "strong", workload.name);
    body += text(20, y + 28, "small", "size " + format_count(size));
    body += bar(y, *ours, longest) + bar(y + 16, *rival, longest);
    body += text(kWidth - 20, y + 12, "strong end", advantage_cell(ratio).text);
    if (const auto worst = workload.worst(); worst && worst->size != size) {
      body += text(kWidth - 20, y + 28, "small end",
                   fmt::format("{} at {}", advantage_cell(worst->advantage).text,
                               format_count(worst->size)));
    }
    y += kRowHeight;
    if (++shown == kMostWorkloads) break;
  }
  if (shown == 0) {
    throw std::runtime_error(fmt::format("{}: the chart needs a workload with both {} and a peer",
                                         file.name, kDefaultSubject));
  }
  const std::string title = fmt::format("{} beside the fastest peer", kDefaultSubject);
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {0} {1}\" width=\"{0}\" "
      "height=\"{1}\" role=\"img\">\n<title>{2}</title>\n{3}"
      "<rect width=\"{0}\" height=\"{1}\" rx=\"8\" class=\"paper\"/>\n{4}{5}{6}{7}</svg>\n",
      kWidth, y + kFooter, title, kStyle, text(20, 30, "title", title),
      text(20, 50, "small",
           "Time per operation, each pair on its own scale. Peers keep the same promise. Under "
           "each ratio is that at the worst size."),
      body, text(20, y + 16, "small", byline(file)));
}

}  // namespace tickbench
