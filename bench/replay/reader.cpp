#include "replay/reader.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

namespace tickbench::replay {
namespace {

constexpr std::string_view magic = "tickbench-replay ";
constexpr std::string_view version = "1";
constexpr int end_of_file = std::char_traits<char>::eof();

}  // namespace

Reader::Reader(std::istream& input, std::string name)
    : input_(*input.rdbuf()), name_(std::move(name)) {
  read_header();
}

void Reader::read_header() {
  const auto refuse = [this](const std::string& why) { throw std::runtime_error(name_ + why); };
  if (input_.sgetc() == end_of_file) refuse(": the file is empty");
  for (const char expected : magic) {
    if (byte() != static_cast<std::uint8_t>(expected))
      refuse(": not a recording; `tickbench record` makes one");
  }
  std::string found;
  for (std::uint8_t digit = byte(); digit != '\n' || found.empty(); digit = byte()) {
    require(digit >= '0' && digit <= '9' && found.size() < 9, "the version is not a number");
    found += static_cast<char>(digit);
  }
  if (found != version) {
    refuse(": the format is version " + found + ", and this tickbench reads version " +
           std::string(version) + "; upgrade it, or record again");
  }
}

Record Reader::next() {
  Record record{.tag = static_cast<Tag>(byte())};
  require(record.tag <= Tag::clear_immediate, "an unknown kind of record");
  if (record.is_callback()) {
    read_callback(record);
  } else if (record.tag >= Tag::set && record.tag <= Tag::repeat) {
    read_timer(record);
  } else if (record.tag == Tag::end) {
    read_end();
  }
  return record;
}

void Reader::read_callback(Record& record) {
  const std::uint64_t own = position_.callbacks;
  require((record.tag == Tag::script) == (own == 0), "the main script must come first, and once");
  const std::uint64_t distance = number();
  require(distance <= own && (distance > 0 || own == 0), "a parent is not an earlier callback");
  record.parent = own - distance;
  record.running_ns = number();
  ++position_.callbacks;
}

void Reader::read_timer(Record& record) {
  const std::uint64_t slot = number();
  if (record.tag == Tag::set && slot == delays_.size()) delays_.push_back(0);
  require(slot < delays_.size(), "a timer's slot is out of range");
  std::uint32_t& delay = delays_[slot];
  if (record.tag == Tag::set) {
    require(delay == 0, "a live timer is set again");
    const std::uint64_t given = number();
    require(given >= 1 && given <= longest_delay_ms, "a delay is out of range");
    delay = static_cast<std::uint32_t>(given);
  }
  require(delay != 0, "a timer is used that is not live");
  record.slot = static_cast<std::uint32_t>(slot);
  record.delay_ms = delay;
  if (record.tag == Tag::clear || record.tag == Tag::expire) delay = 0;
}

void Reader::read_end() {
  const std::uint32_t expected = position_.checksum;
  require(number() == expected, "the checksum is wrong");
  require(position_.callbacks > 0, "there is no callback");
  require(input_.sgetc() == end_of_file, "something follows the end");
}

std::uint8_t Reader::byte() {
  const int read = input_.sbumpc();
  if (read == end_of_file) {
    throw Truncated(name_ + ": truncated after " + std::to_string(position_.bytes) + " bytes");
  }
  position_.advance(static_cast<std::uint8_t>(read));
  return static_cast<std::uint8_t>(read);
}

std::uint64_t Reader::number() {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    require(shift < 56, "a number is too long");
    const std::uint64_t part = byte();
    value |= (part & 127) << shift;
    if (part < 128) return value;
  }
}

void Reader::require(bool holds, std::string_view otherwise) const {
  if (holds) return;
  throw std::runtime_error(name_ + ": damaged at byte " + std::to_string(position_.bytes) + ": " +
                           std::string(otherwise));
}

std::string ending(Reader::Position position) {
  std::string bytes;
  if (position.callbacks == 0) bytes = {static_cast<char>(Tag::script), 0, 0};
  bytes += static_cast<char>(Tag::end);
  for (const char byte : bytes) position.advance(static_cast<std::uint8_t>(byte));
  std::uint32_t rest = position.checksum;
  for (; rest >= 128; rest >>= 7) bytes += static_cast<char>(rest | 128);
  return bytes + static_cast<char>(rest);
}

void check_recording(const std::string& path) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  if (exists(status) && !is_regular_file(status)) {
    throw std::runtime_error(path + ": not a regular file, which every row could read afresh");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot read " + path);
  Reader reader(file, path);
  while (reader.next().tag != Tag::end) {
  }
}

}  // namespace tickbench::replay
