#include "workloads/replay.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <initializer_list>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace tickbench::replay {
namespace {

std::string record(Tag tag, std::initializer_list<std::uint64_t> numbers = {}) {
  std::string bytes(1, static_cast<char>(tag));
  for (std::uint64_t number : numbers) {
    for (; number >= 128; number >>= 7) bytes += static_cast<char>(number | 128);
    bytes += static_cast<char>(number);
  }
  return bytes;
}

std::string sealed(const std::string& records) {
  const std::string bytes = "tickbench-replay 1\n" + records;
  Reader::Position position{.callbacks = 1};
  for (const char byte : bytes) position.advance(static_cast<std::uint8_t>(byte));
  return bytes + ending(position);
}

PartReader parts_of(const std::string& bytes) {
  return {std::make_unique<std::istringstream>(bytes), "file"};
}

std::string error_in(const std::string& bytes) {
  try {
    parts_of(bytes).summarise();
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::string main_script() { return record(Tag::script, {0, 5}); }

std::string random_records(std::mt19937& random, std::uint32_t callbacks) {
  std::string bytes = main_script();
  std::vector<bool> live;
  for (std::uint32_t number = 1; number < callbacks; ++number) {
    if (random() % 8 == 0) bytes += record(Tag::turn);
    if (random() % 16 == 0) bytes += record(Tag::clear_immediate);
    while (random() % 3 == 0) {
      const std::size_t slot = random() % std::min<std::size_t>(live.size() + 1, 50);
      live.resize(std::max(live.size(), slot + 1));
      const auto tag = live[slot] ? static_cast<Tag>(int(Tag::refresh) + random() % 4) : Tag::set;
      bytes += tag == Tag::set ? record(tag, {slot, 1 + random() % 9000}) : record(tag, {slot});
      live[slot] = tag != Tag::clear && tag != Tag::expire;
    }
    const std::uint32_t reach = random() % 4 == 0 ? number : std::min(number, 3U);
    bytes += record(static_cast<Tag>(int(Tag::tick) + random() % 6), {1 + random() % reach, 100});
  }
  return bytes;
}

enum class Habit { oldest_first, newest_first, loses_one, repeats_one, runs_one_at_once };

/// What the subject was asked to do.
struct Calls {
  std::size_t tasks = 0;
  std::vector<std::pair<std::size_t, Milliseconds>> timers;
  bool operator==(const Calls&) const = default;
};

class Model {
 public:
  using Task = std::function<void()>;
  static inline Habit habit;
  static inline Calls calls;

  void run() {
    for (stopped_ = false; !stopped_;) {
      if (queue_.empty()) {
        interval_();
        continue;
      }
      if (habit == Habit::newest_first) std::swap(queue_.front(), queue_.back());
      const auto [number, task] = queue_.front();
      queue_.pop_front();
      task();
      EXPECT_LE(calls.tasks - number, reserved_) << "a peer would have reused this task's slot";
    }
  }
  void turn() {}
  void stop() { stopped_ = true; }
  void on_data(int /*socket*/, auto /*on_bytes*/) {}

  void reserve_tasks(std::size_t count, std::size_t /*bytes*/) { reserved_ = count; }
  void next_tick(const Task& task) {
    const std::size_t number = calls.tasks++;
    const bool is_chosen = number == 7;
    if (is_chosen && habit == Habit::loses_one) return;
    if (is_chosen && habit == Habit::runs_one_at_once) return task();
    if (is_chosen && habit == Habit::repeats_one) queue_.emplace_back(number, task);
    queue_.emplace_back(number, task);
  }
  void queue_microtask(const Task& task) { next_tick(task); }
  void set_immediate(const Task& task) { next_tick(task); }

  void reserve_timers(std::size_t count) { live_.resize(count); }
  void start_timer(std::size_t number, const Task& /*task*/, Milliseconds delay) {
    EXPECT_FALSE(live_.at(number));
    live_[number] = true;
    calls.timers.emplace_back(number, delay);
  }
  void start_interval(std::size_t /*number*/, const Task& task, Milliseconds /*period*/) {
    interval_ = task;
  }
  void stop_timer(std::size_t number) {
    EXPECT_TRUE(live_.at(number));
    live_[number] = false;
    calls.timers.emplace_back(number, 0);
  }

 private:
  std::deque<std::pair<std::size_t, Task>> queue_;
  std::vector<bool> live_;
  Task interval_;
  std::size_t reserved_ = 0;
  bool stopped_ = false;
};

/// Twice, since a row plays a recording many times on one subject.
bool plays(const std::string& bytes, Habit habit) {
  Model::habit = habit;
  Model::calls = {};
  workloads::Player<Model> player(parts_of(bytes).summarise());
  for (int pass = 0; pass < 2; ++pass) {
    PartReader reader = parts_of(bytes);
    for (Part part; reader.read(part);) {
      EXPECT_LE(part.callbacks, part_callbacks);
      if (!player.play(part)) return false;
    }
  }
  return true;
}

TEST(Reader, NamesEachFault) {
  const std::string set = record(Tag::set, {0, 10});
  const std::map<std::string, std::string> faults{
      {"is empty", ""},
      {"not a recording", "{\"context\": {}}"},
      {"is version 2, and this tickbench reads version 1", "tickbench-replay 2\n"},
      {"version is not a number", "tickbench-replay 1\r\n"},
      {"no callback", sealed("")},
      {"main script", sealed(main_script() + main_script())},
      {"not an earlier callback", sealed(main_script() + record(Tag::tick, {2, 0}))},
      {"unknown kind", sealed("\x0f")},
      {"too long", sealed(record(Tag::script, {0, UINT64_MAX}))},
      {"slot is out of range", sealed(record(Tag::set, {1, 10}))},
      {"delay is out of range", sealed(record(Tag::set, {0, 0}))},
      {"set again", sealed(set + set)},
      {"not live", sealed(set + record(Tag::expire, {0}) + record(Tag::refresh, {0}))},
      {"follows the end", sealed(main_script()) + "\n"},
  };
  for (const auto& [words, bytes] : faults) {
    EXPECT_NE(error_in(bytes).find(words), std::string::npos) << words << ": " << error_in(bytes);
  }
}

TEST(Reader, NoticesEveryCutAndEveryChangedByte) {
  std::mt19937 random(1);
  const std::string whole = sealed(random_records(random, 100));
  ASSERT_EQ(error_in(whole), "");
  for (std::size_t at = 1; at < whole.size(); ++at) {
    EXPECT_EQ(error_in(whole.substr(0, at)),
              "file: truncated after " + std::to_string(at) + " bytes");
    std::string changed = whole;
    changed[at] = static_cast<char>(changed[at] ^ (1 + random() % 255));
    EXPECT_NE(error_in(changed), "") << at;
  }
}

TEST(Reader, WhateverItAcceptsCanBePlayed) {
  std::mt19937 random(2);
  int accepted = 0;
  for (int attempt = 0; attempt < 2000; ++attempt) {
    std::string records = random_records(random, 20);
    for (int edit = 0; edit < 2; ++edit) {
      records[random() % records.size()] = static_cast<char>(random() % (edit == 0 ? 16 : 256));
    }
    if (!error_in(sealed(records)).empty()) continue;
    ++accepted;
    ASSERT_TRUE(plays(sealed(records), Habit::newest_first)) << attempt;
  }
  EXPECT_GT(accepted, 20);
}

TEST(Player, AsksTheSameOfSubjectsThatOrderDifferently) {
  std::mt19937 random(3);
  for (const std::uint32_t callbacks : {1U, 2U, 500U, part_callbacks + 500}) {
    const std::string bytes = sealed(random_records(random, callbacks));
    ASSERT_TRUE(plays(bytes, Habit::oldest_first));
    const Calls in_order = Model::calls;
    EXPECT_GE(in_order.tasks, 2 * callbacks);
    ASSERT_TRUE(plays(bytes, Habit::newest_first));
    EXPECT_TRUE(Model::calls == in_order);
  }
}

TEST(Player, PlaysARecordingThatEndsWithItsPart) {
  std::string chain = record(Tag::set, {0, 10}) + main_script();
  for (std::uint32_t number = 1; number < part_callbacks; ++number) {
    chain += record(Tag::tick, {1, 0});
  }
  EXPECT_TRUE(plays(sealed(chain), Habit::oldest_first));
  EXPECT_EQ(Model::calls.tasks, 2 * part_callbacks);
}

TEST(Player, FailsASubjectThatLosesRepeatsOrHurriesACallback) {
  std::string chain = main_script();
  for (int link = 0; link < 20; ++link) chain += record(Tag::job, {1, 0});
  EXPECT_TRUE(plays(sealed(chain), Habit::oldest_first));
  for (const Habit habit : {Habit::loses_one, Habit::repeats_one, Habit::runs_one_at_once}) {
    EXPECT_FALSE(plays(sealed(chain), habit)) << static_cast<int>(habit);
  }
}

}  // namespace
}  // namespace tickbench::replay
