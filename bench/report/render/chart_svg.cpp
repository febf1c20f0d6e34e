#include "report/render/chart_svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "report/findings.hpp"
#include "report/layout.hpp"
#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"
#include "support/escape.hpp"

namespace tickbench::report {
namespace {

constexpr int chart_width = 860, chart_top = 66, line_height = 17, gap = 10;
constexpr double bar_left = 320, bar_width = 300;

constexpr std::string_view chart_style = R"(<style>
text{font:13px system-ui,-apple-system,"Segoe UI",Helvetica,Arial,sans-serif;fill:#1c2430}
.paper{fill:#fff}.pick{fill:#0072b2}.design{fill:#9ccbe6}.peer{fill:#a9b1bc}
.small{font-size:12px;fill:#59636e}
.title{font-size:17px;font-weight:600}.strong{font-weight:600}.end{text-anchor:end}
@media (prefers-color-scheme:dark){text{fill:#e6eaf0}.paper{fill:#0d1117}.pick{fill:#56b4e9}
.design{fill:#27587a}.peer{fill:#5b6675}.small{fill:#9aa5b4}}
</style>
)";

std::string text(double x, int y, std::string_view classes, std::string_view words) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{}\" class=\"{}\">{}</text>\n", x, y, classes,
                     escape_html(escape_terminal(words)));
}

std::string bars_of(const ApiFinding& api, int& y) {
  const Contest& contest = *api.throughput.contest;
  const Contestant* other = contest.yardstick();
  std::vector<const Contestant*> entries = api.designs;
  entries.resize(std::min(entries.size(), Brevity{}.designs));
  entries.push_back(other);
  if (const Contestant* engine = contest.context(); engine && engine != other)
    entries.push_back(engine);
  double longest = 0;
  for (const Contestant* entry : entries) longest = std::max(longest, entry->figure.value);

  std::string out = text(20, y + 12, "strong", api.title);
  out += text(20, y + 12 + line_height, "small", api.throughput.name());
  for (const Contestant* entry : entries) {
    const double width = std::max(1.0, bar_width * entry->figure.value / longest);
    const bool is_pick = entry == api.pick;
    const bool is_ours = entry->is_ours();
    const std::string name =
        !is_ours ? marked_subject(*entry)
                 : design_name(*entry, api.throughput.workload->api()) + (is_pick ? " (pick)" : "");
    out += text(bar_left - 8, y + 12, is_pick ? "strong end" : "end", name);
    out += fmt::format(
        "<rect x=\"{}\" y=\"{}\" width=\"{:.1f}\" height=\"14\" rx=\"2\" class=\"{}\"/>\n",
        bar_left, y, width,
        !is_ours  ? "peer"
        : is_pick ? "pick"
                  : "design");
    out += text(bar_left + width + 6, y + 12, "small", format_time(entry->figure.value));
    const bool is_context = (is_ours ? other : entry)->role == Role::runtime;
    out += text(chart_width - 20, y + 12, is_pick && !is_context ? "strong end" : "small end",
                is_ours      ? against_yardstick(contest, *entry).text
                : is_context ? "JavaScript, as context"
                             : "best peer");
    y += line_height;
  }
  y += gap;
  return out;
}

}  // namespace

std::string headline_svg(const ResultFile& file) {
  const Suite suite = arrange(file);
  std::string body;
  int y = chart_top;
  for (const ApiFinding& api : api_findings(suite)) {
    const Contest* contest = api.throughput.contest;
    if (contest != nullptr && standing(api.pick, contest->yardstick())) body += bars_of(api, y);
  }
  if (body.empty()) {
    throw std::runtime_error(fmt::format("{}: the chart needs a workload with both {} and a peer",
                                         file.name, default_subject));
  }
  const std::vector<Loss> losses = all_losses(suite);
  if (!losses.empty()) {
    body += text(20, y + 12, "strong", fmt::format("Worst losses, of {}", losses.size()));
  }
  for (const Loss& loss : worst_losses(losses, Brevity{}.losses)) {
    body += text(bar_left, y + 12, "", loss.name() + ", to " + marked_subject(*loss.winner));
    body += text(chart_width - 20, y + 12, "strong end",
                 standing_cell(loss.standing, loss.is_memory()).text);
    y += line_height;
  }
  const std::string_view title = "Each design beside the best peer";
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {0} {1}\" width=\"{0}\" "
      "height=\"{1}\" role=\"img\">\n<title>{2}</title>\n{3}"
      "<rect width=\"{0}\" height=\"{1}\" rx=\"8\" class=\"paper\"/>\n{4}{5}{6}{7}</svg>\n",
      chart_width, y + 40, title, chart_style, text(20, 30, "title", title),
      text(20, 50, "small",
           "Time per operation, shorter is better; each group has its own scale. Peers give the "
           "same guarantees."),
      body, text(20, y + 24, "small", byline(file)));
}

}  // namespace tickbench::report
