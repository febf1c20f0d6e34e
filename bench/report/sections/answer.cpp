#include <fmt/format.h>

#include <algorithm>

#include "report/findings.hpp"
#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"

namespace tickbench::report {
namespace {

void add_design(Row& row, const Quoted& quoted, const std::string& subject) {
  const Contestant* entry = quoted.contest != nullptr ? quoted.contest->find(subject) : nullptr;
  row.emplace_back(entry != nullptr ? format_time(entry->figure.value) : "");
  row.push_back(entry != nullptr ? against_yardstick(*quoted.contest, *entry) : Cell());
}

// One row for the best peers, and one for the JavaScript runtimes where they are ahead of those.
void add_yardsticks(Section& section, const ApiFinding& api, Role role) {
  Row row = {role == Role::peer ? "best peer" : Cell("JS, as context", Tone::muted)};
  bool has_any = false;
  for (const Contest* contest : {api.throughput.contest, api.latency.contest}) {
    const auto find = role == Role::peer ? &Contest::rival : &Contest::context;
    const Contestant* other = contest != nullptr ? (contest->*find)() : nullptr;
    row.emplace_back(other != nullptr ? format_time(other->figure.value) : "");
    row.emplace_back(other != nullptr ? other->subject : "");
    has_any |= other != nullptr;
  }
  if (has_any) section.rows.push_back(std::move(row));
}

Section designs(const Suite& suite, std::size_t most_designs) {
  Section section("answer", "What to pick", "lrlrl",
                  {"design", "per op", "against the peer", "latency", "against its peer"});
  for (const ApiFinding& api : api_findings(suite)) {
    section.rows.push_back({{std::string(api.title), Tone::heading},
                            "",
                            {api.throughput.name(), Tone::muted},
                            "",
                            {api.latency.name(), Tone::muted}});
    const Workload& workload = *(api.throughput.contest ? api.throughput : api.latency).workload;
    for (const Contestant* design :
         std::span(api.designs).first(std::min(most_designs, api.designs.size()))) {
      Row row = {design_name(*design, workload.api()) + (design == api.pick ? " (pick)" : "")};
      add_design(row, api.throughput, design->subject);
      add_design(row, api.latency, design->subject);
      section.rows.push_back(std::move(row));
    }
    add_yardsticks(section, api, Role::peer);
    add_yardsticks(section, api, Role::runtime);
  }
  return section;
}

Section loss_table(std::string topic, std::string title, std::string heading,
                   const std::vector<Loss>& losses) {
  Section section(std::move(topic), std::move(title), "lrlrl",
                  {std::move(heading), "ours", "winner", "theirs", "ours is"});
  for (const Loss& loss : losses) {
    const auto format = loss.is_memory() ? format_bytes : format_time;
    section.rows.push_back({loss.name(), format(loss.ours), marked_subject(*loss.winner),
                            format(loss.theirs), standing_cell(loss.standing, loss.is_memory())});
  }
  return section;
}

}  // namespace

Document answer_sections(const ResultFile& file, const Suite& suite, Brevity brevity) {
  Document document;
  if (!is_suite(file)) return document;
  document.add(designs(suite, brevity.designs));

  Section sentences("sentences", "");
  sentences.notes = answer_sentences(suite);
  if (Cell missing = what_is_missing(file); !missing.text.empty()) {
    sentences.notes.push_back(std::move(missing));
  }
  const std::vector<Loss> losses = all_losses(suite);
  const bool has_rival = std::ranges::any_of(suite.workloads, [](const Workload& workload) {
    const Contest& contest = workload.headline().second;
    return contest.usual() != nullptr && contest.yardstick() != nullptr;
  });
  if (losses.empty() && has_rival) {
    sentences.notes.emplace_back("The default loses no row by more than the noise.");
  }
  document.add(std::move(sentences));
  document.add(loss_table("worst", "", fmt::format("worst losses, of {}", losses.size()),
                          worst_losses(losses, brevity.losses)));
  return document;
}

Section loss_section(const Suite& suite) {
  Section section = loss_table("losses", "Every loss", "workload/size", all_losses(suite));
  section.notes.emplace_back(
      "Wherever the default design is behind a subject with its guarantees, by more than the "
      "noise. Latency counts by its median and by its 99th percentile.",
      Tone::muted);
  return section;
}

}  // namespace tickbench::report
