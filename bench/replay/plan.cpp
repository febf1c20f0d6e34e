#include "replay/plan.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace tickbench::replay {
namespace {

Call call_for(Tag tag) {
  if (tag == Tag::tick) return Call::tick;
  if (tag == Tag::microtask) return Call::microtask;
  return tag == Tag::job ? Call::job : Call::immediate;
}

TimerChange change_for(const Record& record) {
  using enum TimerChange::Kind;
  const bool restarts = record.tag == Tag::refresh || record.tag == Tag::repeat;
  return {record.tag == Tag::set ? start : restarts ? restart : stop, record.slot, record.delay_ms};
}

class PartBuilder {
 public:
  /// `earlier` callbacks were in other parts.
  PartBuilder(Part& part, std::uint64_t earlier) : part_(part), earlier_(earlier) {
    part.callbacks.assign(1, {});
    part.turns.clear();
    part.timer_changes.clear();
  }

  void add(const Record& record) {
    if (record.is_callback()) {
      add_callback(record);
    } else if (record.tag == Tag::turn) {
      turn_is_over_ = true;
    } else if (record.tag == Tag::clear_immediate) {
      ++cleared_immediates_;
    } else {
      part_.timer_changes.push_back(change_for(record));
      ++timer_changes_;
    }
  }

  bool is_full() const {
    return std::max(children_.size() + roots_.size(), part_.timer_changes.size() / 4) >=
           part_callbacks;
  }

  void finish() {
    part_.links.resize(children_.size() + roots_.size());
    place(children_, 0, part_.callbacks, &Callback::children);
    place(roots_, children_.size(), part_.turns, &Turn::roots);
  }

 private:
  struct Edge {
    std::uint32_t owner;  // A callback or a turn.
    Link link;
  };

  void add_callback(const Record& record) {
    const auto own = static_cast<std::uint32_t>(part_.callbacks.size());
    const bool is_orphan = record.tag == Tag::script || record.parent < earlier_;
    const auto parent = static_cast<std::uint32_t>(is_orphan ? 0 : record.parent - earlier_ + 1);
    part_.callbacks.push_back(
        {.parent = parent, .timer_changes = std::exchange(timer_changes_, 0)});
    if (std::exchange(turn_is_over_, false)) part_.turns.emplace_back();

    const auto latest = static_cast<std::uint32_t>(part_.turns.size() - 1);
    const bool was_awaited = record.tag == Tag::timer || record.tag == Tag::io;
    const bool is_root =
        is_orphan || part_.turns.back().tasks == 0 || (was_awaited && turn_of_[parent] != latest);
    (is_root ? roots_ : children_)
        .push_back({is_root ? latest : parent, {own, call_for(record.tag)}});
    turn_of_.push_back(is_root ? latest : turn_of_[parent]);
    part_.turns[turn_of_[own]].tasks += 1 + cleared_immediates_;
    children_.insert(children_.end(), std::exchange(cleared_immediates_, 0),
                     {own, {0, Call::cleared_immediate}});
  }

  // A counting sort by owner.
  template <class Owner>
  void place(const std::vector<Edge>& edges, std::size_t first, std::vector<Owner>& owners,
             Links Owner::*member) {
    for (const Edge& edge : edges) ++(owners[edge.owner].*member).end;
    auto next = static_cast<std::uint32_t>(first);
    for (Owner& owner : owners) next += std::exchange(owner.*member, {next, next}).end;
    for (const Edge& edge : edges) part_.links[(owners[edge.owner].*member).end++] = edge.link;
  }

  Part& part_;
  std::uint64_t earlier_;
  std::vector<Edge> children_;
  std::vector<Edge> roots_;
  std::vector<std::uint32_t> turn_of_{0};
  bool turn_is_over_ = true;
  // Of the callback whose record is still to come.
  std::uint32_t timer_changes_ = 0;
  std::uint32_t cleared_immediates_ = 0;
};

// The last callback of a turn queues the roots of the next.
std::size_t tasks_in_flight(const Part& part) {
  std::size_t most = 0;
  std::size_t previous = 0;
  for (const Turn& turn : part.turns) {
    most = std::max({most, previous + turn.roots.end - turn.roots.begin, std::size_t{turn.tasks}});
    previous = turn.tasks;
  }
  return most;
}

using DelayCounts = std::map<std::uint32_t, std::uint64_t>;

void count_delays(const Part& part, DelayCounts& counts) {
  constexpr std::size_t most_counted = 1024;
  for (const TimerChange& change : part.timer_changes) {
    if (change.kind == TimerChange::Kind::stop) continue;
    if (counts.size() < most_counted || counts.contains(change.delay_ms)) ++counts[change.delay_ms];
  }
}

std::vector<std::uint32_t> commonest(DelayCounts counts) {
  constexpr std::size_t most_delays = 8;
  constexpr std::uint64_t fewest_uses = 16;
  std::vector<std::uint32_t> delays;
  while (delays.size() < most_delays) {
    const auto best = std::ranges::max_element(counts, {}, &DelayCounts::value_type::second);
    if (best == counts.end() || best->second < fewest_uses) break;
    delays.push_back(counts.extract(best).key());
  }
  return delays;
}

}  // namespace

PartReader::PartReader(std::unique_ptr<std::istream> input, const std::string& name)
    : input_(std::move(input)), reader_(*input_, name) {}

bool PartReader::read(Part& part) {
  if (ended_) return false;
  PartBuilder builder(part, reader_.position().callbacks);
  for (;;) {
    const Record record = reader_.next();
    ended_ = record.tag == Tag::end;
    if (ended_) break;
    builder.add(record);
    summary_.jobs += record.tag == Tag::job ? 1 : 0;
    summary_.running_ns += static_cast<double>(record.running_ns);
    if (record.is_callback() && builder.is_full()) break;
  }
  const auto& delays = reader_.live_delays();
  for (std::uint32_t slot = 0; ended_ && slot < delays.size(); ++slot) {
    if (delays[slot] != 0) builder.add({.tag = Tag::clear, .slot = slot});
  }
  builder.finish();
  return true;
}

Summary PartReader::summarise() {
  DelayCounts delays;
  for (Part part; read(part); ++summary_.parts) {
    summary_.tasks_in_flight = std::max(summary_.tasks_in_flight, tasks_in_flight(part));
    count_delays(part, delays);
  }
  summary_.callbacks = reader_.position().callbacks;
  summary_.timer_slots = reader_.live_delays().size();
  summary_.common_delays_ms = commonest(std::move(delays));
  return summary_;
}

}  // namespace tickbench::replay
