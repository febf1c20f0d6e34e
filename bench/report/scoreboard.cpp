// The project's targets, and whether a run meets them. All are for the default loop and queue.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "report/figures.hpp"
#include "report/sections.hpp"

namespace tickbench {
namespace {

/// How many times faster than the best peer. Every other workload that has a peer aims at 2.
const std::map<std::string_view, double> kSpeedTargets = {
    {"next_tick_random", 1.5}, {"then_chain", 3},          {"then_fanout", 3}, {"await", 4},
    {"immediate_chain", 20},   {"immediate_chain_io", 10}, {"echo", 1}};
constexpr double kUsualSpeedTarget = 2;
// Below this many timers, waiting for the deadline outweighs the timers, and being ahead will do.
constexpr double kTimerFireFullTargetFrom = 10'000;
constexpr double kOtherLoopsWithin = 1.5;
// The first is never warm, and the combinators take their promises in a std::vector.
constexpr std::array<std::string_view, 5> kWorkloadsThatAllocate = {
    "first_use", "promise_all", "promise_all_settled", "promise_any", "promise_race"};

const std::map<std::string_view, double> kByteTargets = {
    {"memory_task", 25}, {"memory_timer", 56}, {"memory_then", 64}, {"memory_kept", 16e6}};
constexpr double kLevelWithin = 1.1;
constexpr double kSpinLatenessNs = 2000;
constexpr double kCrossThreadLatencyShare = 0.5;

struct Tally {
  std::size_t met = 0, total = 0;

  Cell judge(bool is_met, const std::string& figure = "") {
    met += is_met ? 1 : 0;
    ++total;
    return {figure + (figure.empty() ? "" : " ") + (is_met ? "met" : "MISSED"),
            is_met ? Tone::good : Tone::bad};
  }
};

/// Tables with a row for each goal and a column for each size.
class Grid {
 public:
  void add(const std::string& name, const std::string& target, double size, Cell cell) {
    if (lines_.empty() || lines_.back().name != name) lines_.push_back({name, target, {}});
    lines_.back().cells[size] = std::move(cell);
  }

  // Batch sizes are powers of ten and share a table. Counts of producers or connections would
  // fill it with empty columns, so each such workload gets its own.
  void add_to(Document& document, std::string title) const {
    std::vector<std::vector<const Line*>> groups(1);
    for (const Line& line : lines_) {
      const bool is_batch = std::ranges::all_of(line.cells, [](const auto& sized) {
        return sized.first == std::pow(10, std::round(std::log10(sized.first)));
      });
      (is_batch ? groups.front() : groups.emplace_back()).push_back(&line);
    }
    for (const auto& group : groups) {
      if (!group.empty()) document.add(table(std::exchange(title, ""), group));
    }
  }

 private:
  struct Line {
    std::string name, target;
    std::map<double, Cell> cells;
  };

  static Section table(const std::string& title, const std::vector<const Line*>& lines) {
    Section section("scoreboard", title, "lr", {"workload \\ size", "target"});
    std::map<double, std::size_t> column_of;
    for (const Line* line : lines) {
      for (const auto& [size, cell] : line->cells) column_of[size] = 0;
    }
    for (auto& [size, column] : column_of) {
      column = section.columns.size();
      section.columns.emplace_back(format_count(size));
    }
    for (const Line* line : lines) {
      Row& row = section.rows.emplace_back(Row{line->name, line->target});
      row.resize(section.columns.size());
      for (const auto& [size, cell] : line->cells) row[column_of[size]] = cell;
    }
    return section;
  }

  std::vector<Line> lines_;
};

class Scoreboard {
 public:
  explicit Scoreboard(const Suite& suite) {
    for (const Workload& workload : suite.workloads) {
      if (workload.kind == Kind::throughput) {
        score_speed(workload);
        score_loop(workload, "legacy");
        score_loop(workload, "browser");
        score_allocations(workload);
      }
      for (const auto& [size, contest] : workload.by_size) {
        if (workload.kind == Kind::memory) score_memory(workload.name, size, contest);
        if (workload.name.starts_with("timer_lateness")) score_timers(workload.name, size, contest);
        if (workload.name == "post_latency") score_cross_thread(workload.name, size, contest);
      }
    }
  }

  Document document() && {
    Section totals("scoreboard", "Scoreboard", "lr", {"targets", "met", "missed"});
    for (const auto& [title, tally] : {std::pair("speed over the best peer", speed_),
                                       {"other loops beside the Node loop", loops_},
                                       {"no allocation once warm", allocations_},
                                       {"memory and latency", others_}}) {
      const std::size_t missed = tally.total - tally.met;
      if (tally.total == 0) continue;
      totals.rows.push_back({title,
                             std::to_string(tally.met),
                             {std::to_string(missed), missed > 0 ? Tone::bad : Tone::good}});
    }
    totals.notes.emplace_back(
        "Each workload and size is one target for node.ring. One with no peer in this run, or that "
        "failed, is not counted.",
        Tone::muted);
    Document document;
    document.add(std::move(totals));
    speed_grid_.add_to(document, "Speed over the best peer that keeps the same promise");
    document.add(std::move(other_table_));
    loop_grid_.add_to(document, "Time on the other loops, over the Node loop's");
    document.add(std::move(allocation_table_));
    return document;
  }

 private:
  void score_speed(const Workload& workload) {
    const auto named = kSpeedTargets.find(workload.name);
    const double target = named == kSpeedTargets.end() ? kUsualSpeedTarget : named->second;
    for (const auto& [size, contest] : workload.by_size) {
      const auto ratio = advantage(contest.find(kDefaultSubject), contest.rival());
      if (!ratio) continue;
      const bool is_eased = workload.name == "timer_fire" && size < kTimerFireFullTargetFrom;
      // Rounded down, so that a miss never reads as the target itself.
      const std::string figure = format_ratio(std::floor(*ratio * 100) / 100);
      speed_grid_.add(
          workload.name, fmt::format("{}x", target), size,
          speed_.judge(*ratio >= (is_eased ? 1 : target), is_eased ? figure + " (of 1x)" : figure));
    }
  }

  void score_loop(const Workload& workload, std::string_view loop) {
    for (const auto& [size, contest] : workload.by_size) {
      const Contestant* other = contest.find(fmt::format("tick.{}.ring", loop));
      if (const auto ratio = advantage(contest.find(kDefaultSubject), other)) {
        loop_grid_.add(fmt::format("{}, {}", workload.name, loop),
                       fmt::format("{}x", kOtherLoopsWithin), size,
                       loops_.judge(*ratio <= kOtherLoopsWithin, format_ratio(ratio)));
      }
    }
  }

  void score_allocations(const Workload& workload) {
    if (std::ranges::count(kWorkloadsThatAllocate, workload.name) > 0) return;
    for (const auto& [size, contest] : workload.by_size) {
      const Contestant* ours = contest.find(kDefaultSubject);
      const auto count = ours ? ours->benchmark->counter("allocs_per_op") : std::nullopt;
      if (!count) continue;
      const Cell result = allocations_.judge(*count == 0, format_number(count));
      if (*count != 0)
        allocation_table_.rows.push_back({workload.name, format_count(size), result});
    }
  }

  void add_other(const std::string& name, double size, const std::string& target,
                 const std::string& figure, bool is_met) {
    other_table_.rows.push_back({name, format_count(size), target, figure, others_.judge(is_met)});
  }

  void score_memory(const std::string& name, double size, const Contest& contest) {
    const Contestant* ours = contest.find(kDefaultSubject);
    const auto target = kByteTargets.find(name);
    if (ours == nullptr || target == kByteTargets.end()) return;
    add_other(name, size, "at most " + format_bytes(target->second), format_bytes(ours->figure),
              ours->figure <= target->second);
  }

  void score_timers(const std::string& name, double size, const Contest& contest) {
    const Contestant* ours = contest.find(kDefaultSubject);
    if (ours != nullptr && ours->benchmark->counter("early")) {
      double early = 0;  // Summed: a median would hide one bad process.
      for (const Reading& count : ours->benchmark->counters.at("early")) early += count.value;
      add_other(name, size, "no early timer", format_count(early), early == 0);
    }
    if (name != "timer_lateness") return;
    if (const Contestant* asio = contest.find("asio"); ours && asio) {
      add_other(name, size, "p50 within 10% of Asio's " + format_time(asio->figure),
                format_time(ours->figure), ours->figure <= asio->figure * kLevelWithin);
    }
    const Contestant* spinning = contest.best([](const Contestant& entry) {
      return entry.is_ours() && entry.subject.find("spin") != std::string::npos;
    });
    if (spinning == nullptr) return;
    add_other(name, size, "p50 with a spin under " + format_time(kSpinLatenessNs),
              format_time(spinning->figure), spinning->figure < kSpinLatenessNs);
  }

  void score_cross_thread(const std::string& name, double size, const Contest& contest) {
    const Contestant* ours = contest.find(kDefaultSubject);
    if (ours == nullptr) return;
    for (const std::string percentile : {"p50", "p99"}) {
      const auto time = [&](const Contestant& entry) {
        return entry.benchmark->counter(percentile + "_ns").value_or(INFINITY);
      };
      const auto describe = [&](const Contestant& entry) {
        const auto cpu = entry.benchmark->counter("cpu_percent");
        return format_time(time(entry)) + (cpu ? " at " + format_count(cpu) + "% CPU" : "");
      };
      const Contestant* rival = nullptr;
      for (const Contestant& entry : contest.entries) {
        if (entry.is_rival() && time(entry) < (rival ? time(*rival) : INFINITY)) rival = &entry;
      }
      if (rival == nullptr || !std::isfinite(time(*ours))) continue;
      add_other(name, size,
                fmt::format("{} half of {}'s {}", percentile, rival->subject, describe(*rival)),
                describe(*ours), time(*ours) <= time(*rival) * kCrossThreadLatencyShare);
    }
  }

  Tally speed_, loops_, allocations_, others_;
  Grid speed_grid_, loop_grid_;
  Section other_table_{"scoreboard",
                       "Memory and latency targets",
                       "lrlrl",
                       {"workload", "size", "target", "measured", "result"}};
  Section allocation_table_{"scoreboard",
                            "Workloads that allocate once warm",
                            "lr",
                            {"workload", "size", "allocations/op"}};
};

}  // namespace

Document scoreboard_sections(const Suite& suite) { return Scoreboard(suite).document(); }

}  // namespace tickbench
