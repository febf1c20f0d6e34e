// The parts of the answer that are prose.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"

namespace tickbench::report {
namespace {

constexpr double negligible = 0.1;
constexpr std::size_t most_programs = 4, most_subjects_named = 4, longest_problem = 90;

std::string clamp_cost(const Suite& suite) {
  const auto clamp = std::ranges::find(suite.workloads, WorkloadKind::clamp, &Workload::kind);
  if (clamp == suite.workloads.end()) return "";
  const Contest& contest = clamp->headline().second;
  const Contestant* clamped = contest.find("tick.delay.html");
  if (clamped == nullptr) clamped = contest.find("chromium");
  const auto level = clamped != nullptr ? first_clamped_level(*clamped->benchmark) : std::nullopt;
  if (!level) return "";
  const auto rate = [](const Contestant& entry) { return format_count(1e9 / entry.figure.value); };
  const Contestant* unclamped = contest.find("tick.delay.none");
  return fmt::format(
      "The 4 ms clamp holds a chain of zero-delay timers to {} a second from nesting level {}{}.",
      rate(*clamped), *level,
      unclamped != nullptr ? "; with no minimum delay it runs " + rate(*unclamped) : "");
}

// The times of the fastest and the slowest design. Nothing if there is no choice.
std::optional<std::pair<double, double>> extremes(const Contest& contest) {
  const std::vector<const Contestant*> designs = contest.candidates();
  if (designs.size() < 2) return std::nullopt;
  const auto [fastest, slowest] =
      std::ranges::minmax(designs, {}, [](const Contestant* entry) { return entry->figure.value; });
  return std::pair(fastest->figure.value, slowest->figure.value);
}

std::string where_queues_tie(const Suite& suite) {
  const Workload* sweep = suite.find("task_work");
  std::optional<double> tied_from;
  const Workload::BySize none;
  for (const auto& [size, contest] : sweep != nullptr ? sweep->by_size : none) {
    const auto times = extremes(contest);
    if (!times) continue;
    const bool is_tied = times->second <= times->first * (1 + negligible);
    tied_from = is_tied ? tied_from.value_or(times->first) : std::optional<double>();
  }
  if (tied_from) {
    return fmt::format(
        "The queue stops mattering once a task takes {}: from there all measured within 10%.",
        format_time(tied_from));
  }
  const Workload* burst = suite.find("next_tick_burst");
  const auto times = burst != nullptr ? extremes(burst->headline().second) : std::nullopt;
  if (!times) return "";
  const double gap = times->second - times->first;
  return fmt::format(
      "The queues are up to {} a tick apart, so the choice should stop mattering (under 10%) once "
      "a task takes {}.",
      format_time(gap), format_time(gap / negligible));
}

std::string result_on_program(const Workload& workload, const Contestant& usual) {
  const Contestant* rival = workload.headline().second.rival();
  const auto verdict = standing(&usual, rival);
  std::string text = workload.name.substr(replay_prefix.size()) + " ";
  if (verdict) {
    const char* link = verdict->rank == Standing::Rank::level       ? "with"
                       : verdict->rank == Standing::Rank::too_noisy ? "against"
                                                                    : "than";
    text += fmt::format("{} {} {}", standing_cell(verdict).text, link, rival->subject);
  } else {
    text += format_time(usual.figure.value) + " a callback";
  }
  const auto share = usual.benchmark->counter("scheduler_share");
  return share ? fmt::format("{} ({}%)", text, format_number(*share * 100)) : text;
}

std::string replayed_programs(const Suite& suite) {
  std::vector<std::string> programs;
  std::size_t own = 0;  // A user's recordings come first.
  for (const Workload& workload : suite.workloads) {
    const Contestant* usual = workload.headline().second.usual();
    if (!workload.is_replay() || usual == nullptr) continue;
    const std::size_t place = workload.descriptor == nullptr ? own++ : programs.size();
    programs.insert(programs.begin() + static_cast<std::ptrdiff_t>(place),
                    result_on_program(workload, *usual));
  }
  if (programs.empty()) return "";
  programs.resize(std::min(programs.size(), most_programs));
  return fmt::format("The default on replayed programs (scheduling's share of their time): {}.",
                     fmt::join(programs, ", "));
}

}  // namespace

std::vector<Cell> answer_sentences(const Suite& suite) {
  std::vector<Cell> sentences = {clamp_cost(suite), where_queues_tie(suite),
                                 replayed_programs(suite)};
  std::erase_if(sentences, [](const Cell& sentence) { return sentence.text.empty(); });
  return sentences;
}

Cell what_is_missing(const ResultFile& file) {
  std::vector<const Benchmark*> failed;
  std::set<std::string_view> skipped;
  std::size_t unoptimised = 0;
  for (const Benchmark& row : file.benchmarks) {
    const auto name = results::RowName::split(row.name);
    if (row.failed()) failed.push_back(&row);
    if (row.skipped() && name) skipped.insert(name->provider());
    unoptimised += is_unoptimised(row) ? 1 : 0;
  }
  std::vector<std::string> parts;
  if (!failed.empty()) {
    parts.push_back(fmt::format("{} failed, first {:.{}}.", format_amount(failed.size(), "row"),
                                failed.front()->name, longest_problem));
  }
  if (unoptimised > 0) {
    parts.push_back(
        fmt::format("Not ranked, as not optimised: {}.", format_amount(unoptimised, "row")));
  }
  if (skipped.size() > most_subjects_named) {
    parts.push_back(fmt::format("Rows of {} subjects were skipped.", skipped.size()));
  } else if (!skipped.empty()) {
    parts.push_back(fmt::format("Skipped rows of {}.", fmt::join(skipped, ", ")));
  }
  return {fmt::format("{}", fmt::join(parts, " ")), failed.empty() ? Tone::warning : Tone::bad};
}

}  // namespace tickbench::report
