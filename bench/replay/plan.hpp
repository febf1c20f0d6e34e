// A recording in the form that is quickest to play, one part of bounded size at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <memory>
#include <string>
#include <vector>

#include "replay/reader.hpp"

namespace tickbench::replay {

inline constexpr std::uint32_t part_callbacks = 32'768;

/// How a callback reaches the scheduler.
enum class Call : std::uint8_t { tick, microtask, job, immediate, cleared_immediate };

/// Of Part::nodes.
struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

struct Node {
  Range children{};
  std::uint32_t parent = 0;
  std::uint32_t timer_changes = 0;
  Call call = Call::immediate;
  std::uint16_t pass = 0;  ///< The last pass that ran it, which the player notes here.
};

/// The I/O and timer callbacks of one recorded turn, and all that descends from them.
struct Turn {
  Range roots{};
  std::uint32_t tasks = 0;
};

struct TimerChange {
  enum class Kind : std::uint8_t { start, restart, stop };
  Kind kind;
  std::uint32_t slot;
  std::uint32_t delay_ms;
};

struct Part {
  std::uint32_t callbacks = 0;
  /// The first stands for every callback of earlier parts. Siblings are neighbours.
  std::vector<Node> nodes;
  std::vector<Turn> turns;
  /// In recorded order, whichever callback makes them: so subjects that order callbacks differently
  /// still do the same. Those that are left over stop the timers that outlived the program.
  std::vector<TimerChange> timer_changes;
};

/// What a subject must know beforehand.
struct Summary {
  std::uint64_t callbacks = 0;
  std::uint64_t jobs = 0;
  double running_ns = 0;
  std::size_t parts = 0;
  std::size_t timer_slots = 0;
  std::size_t tasks_in_flight = 0;  ///< No task is alive while more than this many are queued.
  std::vector<std::uint32_t> common_delays_ms;
};

class PartReader {
 public:
  PartReader(std::unique_ptr<std::istream> input, const std::string& name);

  /// Returns false once there is none left.
  bool read(Part& part);
  /// Reads all that is left.
  Summary summarise();

 private:
  std::unique_ptr<std::istream> input_;
  Reader reader_;
  Summary summary_;
  bool ended_ = false;
};

}  // namespace tickbench::replay
