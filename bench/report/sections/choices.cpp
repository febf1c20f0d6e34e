#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"

namespace tickbench::report {
namespace {

// For ours, the best peers and the rest, each. It keeps the table linear in the size of the file.
constexpr std::size_t most_columns = 24;

// Empty if it has none: a cached-clock or unordered variant waits for the detailed tables.
std::string heading_of(const Contestant& entry, Api api, std::string_view loop) {
  if (entry.role == Role::runtime) return entry.subject + " (JS)";
  if (entry.role == Role::peer || entry.role == Role::own) return entry.subject;
  if (entry.role != Role::choice) return "";
  if (!entry.is_loop()) return fmt::format("{}.{}", entry.family, entry.choice);
  if (entry.family != loop) return "";
  return api == Api::queue ? std::string(entry.choice) : "default";
}

// Ours come first, from the default on in the order of the rows. Then by name come the peers that
// are best at something, the other peers, and JavaScript.
std::vector<std::string> headings_of(const std::vector<const Workload*>& workloads, Api api) {
  enum Group { usual, ours, best_peer, peer, runtime };
  std::map<std::string, std::pair<Group, std::size_t>> ranks;
  for (const Workload* workload : workloads) {
    const Contest& contest = workload->headline().second;
    const std::string_view loop = contest.loop();
    for (const Contestant& entry : contest.entries) {
      const bool is_default = entry.is_loop() && entry.choice == default_queue;
      const std::string heading = heading_of(entry, api, loop);
      if (entry.is_ours()) {
        ranks.try_emplace(heading, is_default ? usual : ours, ranks.size());
      } else if (entry.is_fair()) {
        ranks.try_emplace(heading, entry.role == Role::peer ? peer : runtime, 0);
      }
    }
    if (const Contestant* rival = contest.rival()) ranks[rival->subject].first = best_peer;
  }
  ranks.erase("");
  std::vector<std::string> headings;
  std::array<std::size_t, 3> counts{};
  for (const auto& [heading, rank] : ranks) {
    const std::size_t share = rank.first <= ours ? 0 : rank.first == best_peer ? 1 : 2;
    if (rank.first == usual || counts[share]++ < most_columns) headings.push_back(heading);
  }
  std::ranges::stable_sort(headings, {},
                           [&](const std::string& heading) { return ranks[heading]; });
  return headings;
}

bool is_level(const Contestant* entry, const Contestant* fastest) {
  const auto found = standing(entry, fastest);
  return !entry->is_weaker() && found && found->rank == Standing::Rank::level;
}

Section choices_and_peers(const Suite& suite, Api api, std::string_view subject_matter) {
  std::vector<const Workload*> workloads;
  for (const Workload& workload : suite.workloads) {
    if (workload.kind == WorkloadKind::throughput && workload.api() == api) {
      workloads.push_back(&workload);
    }
  }
  Section section("choices",
                  fmt::format("{} beside the peers, in ns per operation", subject_matter), "lr",
                  {"workload"});
  const std::vector<std::string> headings = headings_of(workloads, api);
  section.columns.insert(section.columns.end(), headings.begin(), headings.end());
  bool any_weaker = false;
  for (const Workload* workload : workloads) {
    const Contest& contest = workload->headline().second;
    const std::string_view loop = contest.loop();
    const auto column_of = [&](const Contestant& entry) {
      const auto found = std::ranges::find(headings, heading_of(entry, api, loop));
      return found == headings.end() ? 0 : static_cast<std::size_t>(found - headings.begin()) + 1;
    };
    const Contestant* fastest = contest.best(
        [&](const Contestant& entry) { return !entry.is_weaker() && column_of(entry) != 0; });
    if (fastest == nullptr) continue;
    Row& row = section.rows.emplace_back(section.columns.size());
    const bool is_usual = loop.empty() || loop == default_loop;
    row[0] = is_usual ? workload->name : fmt::format("{} ({})", workload->name, loop);
    for (const Contestant& entry : contest.entries) {
      if (column_of(entry) == 0) continue;
      any_weaker |= entry.is_weaker();
      row[column_of(entry)] = {(entry.is_weaker() ? "*" : "") + format_number(entry.figure.value),
                               is_level(&entry, fastest) ? Tone::good : Tone::plain};
    }
  }
  section.notes.emplace_back(
      fmt::format("On the {} loop unless another is named, at the sizes above.{}", default_loop,
                  any_weaker ? " A star marks weaker guarantees." : ""),
      Tone::muted);
  return section;
}

}  // namespace

Document choice_sections(const Suite& suite) {
  Document document;
  document.add(choices_and_peers(suite, Api::queue, "Every queue"));
  document.add(choices_and_peers(suite, Api::jobs, "Promise jobs"));
  document.add(choices_and_peers(suite, Api::timers, "Timer orders"));
  document.add(choices_and_peers(suite, Api::inbox, "Inboxes"));
  document.add(choices_and_peers(suite, Api::none, "Other workloads"));
  return document;
}

}  // namespace tickbench::report
