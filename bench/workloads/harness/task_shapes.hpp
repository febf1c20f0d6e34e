// What a burst is made of. A shape's fill(defer, count) calls defer(place, make) for each task,
// where make(id) gives the closure; finish(count) then says whether all ran in order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "workloads/harness/checks.hpp"
#include "workloads/harness/inputs.hpp"
#include "workloads/harness/shared_constants.hpp"

namespace tickbench::workloads {

/// Closures of one type, each made by Task::make(check, id).
template <class Task>
struct OneType : SequenceCheck {
  static constexpr std::size_t task_bytes = sizeof(Task);

  void fill(auto defer, std::uint32_t count) {
    for (std::uint32_t place = 0; place < count; ++place) {
      defer(place, [this](std::uint64_t id) { return Task::make(this, id); });
    }
  }
};

/// Each Kind does different arithmetic, or the compiler would merge their code into one.
template <std::size_t Kind, bool OutOfLine = false>
struct KindOfTask {
  SequenceCheck* check;
  std::uint64_t shifted_id;

  static KindOfTask make(SequenceCheck* check, std::uint64_t id) { return {check, id + Kind}; }
  void operator()() const {
    if constexpr (OutOfLine) {
      note_out_of_line(*check, shifted_id - Kind);
    } else {
      check->note(shifted_id - Kind);
    }
  }
};

using PlainTasks = OneType<KindOfTask<0>>;

template <std::size_t Kinds>
struct TypesInTurn : SequenceCheck {
  static constexpr std::size_t task_bytes = PlainTasks::task_bytes;

  void fill(auto defer, std::uint32_t count) {
    for (std::uint32_t place = 0; place < count; place += Kinds) {
      one_of_each(defer, place, count, std::make_index_sequence<Kinds>());
    }
  }

 private:
  template <std::size_t... Kind>
  void one_of_each(auto defer, std::uint32_t first, std::uint32_t count,
                   std::index_sequence<Kind...>) {
    ((first + Kind < count
          ? defer(first + Kind, [this](auto id) { return KindOfTask<Kind, true>::make(this, id); })
          : void()),
     ...);
  }
};

template <std::size_t Kinds>
class TypesAtRandom : public SequenceCheck {
 public:
  static constexpr std::size_t task_bytes = PlainTasks::task_bytes;

  void fill(auto defer, std::uint32_t count) {
    std::uint16_t draw = next_draw_;
    for (std::uint32_t place = 0; place < count; ++place) {
      one_of_kind(defer, place, kinds_[draw++], std::make_index_sequence<Kinds>());
    }
    next_draw_ = draw;
  }

 private:
  template <std::size_t... Kind>
  void one_of_kind(auto defer, std::uint32_t place, std::uint32_t kind,
                   std::index_sequence<Kind...>) {
    ((kind == Kind ? defer(place, [this](auto id) { return KindOfTask<Kind>::make(this, id); })
                   : void()),
     ...);
  }

  // Each batch goes on where the last stopped: a branch predictor would learn a short one by heart.
  std::vector<std::uint32_t> kinds_ = random_numbers(random_type_draws, Kinds);
  std::uint16_t next_draw_ = 0;
  static_assert(random_type_draws == UINT16_MAX + 1, "the draw wraps round by overflow");
};

/// Captures, besides the usual two words, a copy of something that already exists.
template <std::size_t Bytes>
struct LargeTask {
  using Payload =
      std::array<std::uint64_t, (Bytes - PlainTasks::task_bytes) / sizeof(std::uint64_t)>;
  static inline Payload zeros{};

  SequenceCheck* check;
  std::uint64_t id;
  Payload payload;

  static LargeTask make(SequenceCheck* check, std::uint64_t id) { return {check, id, zeros}; }
  void operator()() const { check->note(id + payload.back()); }
};

/// Owns a string short enough to need no allocation, which would hide the scheduler.
struct StringTask {
  SequenceCheck* check;
  std::uint64_t shifted_id;
  std::string text;

  static StringTask make(SequenceCheck* check, std::uint64_t id) { return {check, id + 4, "tick"}; }
  void operator()() const { check->note(shifted_id - text.size()); }
};

/// Tasks that share ownership of their check. One that is never destroyed fails the batch too.
class SharingTasks {
  struct Task {
    std::shared_ptr<SequenceCheck> check;
    std::uint64_t id;
    void operator()() const { check->note(id); }
  };

 public:
  static constexpr std::size_t task_bytes = sizeof(Task);

  void fill(auto defer, std::uint32_t count) {
    for (std::uint32_t place = 0; place < count; ++place) {
      defer(place, [this](std::uint64_t id) { return Task{check_, id}; });
    }
  }
  bool finish(std::uint64_t count) { return check_->finish(count) && check_.use_count() == 1; }

 private:
  std::shared_ptr<SequenceCheck> check_ = std::make_shared<SequenceCheck>();
};

}  // namespace tickbench::workloads
