// Reads a recording (docs/replay.md) a record at a time, and checks it on the way.
#pragma once

#include <cstdint>
#include <istream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tickbench::replay {

inline constexpr std::uint32_t longest_delay_ms = INT32_MAX;

/// The values are the format's.
enum class Tag : std::uint8_t {
  end,
  script,
  tick,
  microtask,
  job,
  immediate,
  timer,
  io,
  turn,
  set,
  refresh,
  clear,
  expire,
  repeat,
  clear_immediate,
};

struct Record {
  Tag tag = Tag::end;
  std::uint64_t parent = 0;  ///< Callbacks are numbered from 0, in the order in which they ran.
  std::uint64_t running_ns = 0;
  std::uint32_t slot = 0;
  std::uint32_t delay_ms = 0;  ///< Of the timer in that slot.

  bool is_callback() const { return tag >= Tag::script && tag <= Tag::io; }
};

struct Truncated : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Errors name the recording, the place and the cause. Memory grows only with the live timers.
class Reader {
 public:
  /// How far the reader has come.
  struct Position {
    std::uint64_t bytes = 0;
    std::uint64_t callbacks = 0;
    std::uint32_t checksum = 2166136261;

    void advance(std::uint8_t byte) {
      ++bytes;
      checksum = (checksum ^ byte) * 16777619;  // FNV-1a
    }
  };

  Reader(std::istream& input, std::string name);

  /// The last record is Tag::end.
  Record next();

  const Position& position() const { return position_; }
  /// By slot; 0 where no timer is live.
  const std::vector<std::uint32_t>& live_delays() const { return delays_; }

 private:
  void read_header();
  void read_callback(Record& record);
  void read_timer(Record& record);
  void read_end();
  std::uint8_t byte();
  std::uint64_t number();
  void require(bool holds, std::string_view otherwise) const;

  std::streambuf& input_;
  std::string name_;
  Position position_;
  std::vector<std::uint32_t> delays_;
};

/// The bytes that complete a recording which stops at `position`, after a callback or the header.
std::string ending(Reader::Position position);

/// Throws unless the file is a whole, valid recording.
void check_recording(const std::string& path);

}  // namespace tickbench::replay
