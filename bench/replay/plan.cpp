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
    return std::max(entries_.size(), part_.timer_changes.size() / 4) >= part_callbacks;
  }

  // A counting sort that brings siblings together.
  void finish() {
    part_.callbacks = static_cast<std::uint32_t>(callbacks_.size() - 1);
    for (const Entry& entry : entries_) ++siblings(entry).count;
    std::uint32_t next = 1;
    const auto allot = [&next](Range& range) { next += std::exchange(range, {next, 0}).count; };
    for (Turn& turn : part_.turns) allot(turn.roots);
    for (Callback& callback : callbacks_) allot(callback.children);

    part_.nodes.assign(next, {});
    for (const Entry& entry : entries_) {
      Range& range = siblings(entry);
      const std::uint32_t place = range.first + range.count++;
      part_.nodes[place] = entry.node;
      part_.nodes[place].parent = callbacks_[entry.node.parent].place;
      if (entry.callback != 0) callbacks_[entry.callback].place = place;
    }
    for (const Callback& callback : callbacks_) {
      part_.nodes[callback.place].children = callback.children;
    }
  }

 private:
  /// Numbered in recorded order, from 1.
  struct Callback {
    std::uint32_t turn = 0;
    std::uint32_t place = 0;
    Range children{};
  };

  struct Entry {
    Node node;               // Its parent is still a callback's number.
    std::uint32_t callback;  // 0 for a cleared immediate.
    bool is_root;
  };

  void add_callback(const Record& record) {
    const auto own = static_cast<std::uint32_t>(callbacks_.size());
    const bool is_orphan = record.tag == Tag::script || record.parent < earlier_;
    const auto parent = static_cast<std::uint32_t>(is_orphan ? 0 : record.parent - earlier_ + 1);
    const bool opens_turn = std::exchange(turn_is_over_, false);
    if (opens_turn) part_.turns.emplace_back();

    const auto latest = static_cast<std::uint32_t>(part_.turns.size() - 1);
    const std::uint32_t parents_turn = callbacks_[parent].turn;
    const bool was_awaited = record.tag == Tag::timer || record.tag == Tag::io;
    const bool is_root = is_orphan || opens_turn || (was_awaited && parents_turn != latest);
    callbacks_.push_back({.turn = is_root ? latest : parents_turn});
    part_.turns[callbacks_[own].turn].tasks += 1 + cleared_immediates_;

    const Node node{.parent = parent,
                    .timer_changes = std::exchange(timer_changes_, 0),
                    .call = call_for(record.tag)};
    entries_.push_back({node, own, is_root});
    entries_.insert(entries_.end(), std::exchange(cleared_immediates_, 0),
                    {{.parent = own, .call = Call::cleared_immediate}, 0, false});
  }

  Range& siblings(const Entry& entry) {
    return entry.is_root ? part_.turns[callbacks_[entry.callback].turn].roots
                         : callbacks_[entry.node.parent].children;
  }

  Part& part_;
  std::uint64_t earlier_;
  std::vector<Callback> callbacks_{1};
  std::vector<Entry> entries_;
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
    most = std::max({most, previous + turn.roots.count, std::size_t{turn.tasks}});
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
