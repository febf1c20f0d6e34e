// The phases of a Node loop, apart from its timers. Rule names such as N3 are those of
// docs/ordering.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <tick/detail/core/batches.hpp>
#include <tick/detail/core/callback_set.hpp>
#include <tick/detail/core/errors.hpp>
#include <tick/detail/core/poll_phase.hpp>
#include <tick/detail/core/task_stack.hpp>

namespace tick::detail {

/// Idle hooks, then prepare hooks. One that a hook of its own kind adds waits a turn.
class HookPhase {
 public:
  static constexpr Phase phase = Phase::hooks;

  HookHandle add_idle(Task callback) { return add(idle_, std::move(callback)); }
  HookHandle add_prepare(Task callback) { return add(prepare_, std::move(callback)); }
  void remove(HookHandle handle) noexcept {
    idle_.remove(handle.id);
    prepare_.remove(handle.id);
  }

  bool has_idle() const noexcept { return !idle_.empty(); }
  bool has_any() const noexcept { return has_idle() || !prepare_.empty(); }

  void begin() noexcept { place_ = {&idle_, 0, last_id_}; }
  static bool has_batch() noexcept { return true; }

  void drain(auto& checkpoint) {
    if (has_idle()) checkpoint.note_work();
    for (Place& place = place_;; place = {&prepare_, 0, last_id_}) {
      while ((place.id = place.hooks->after(place.id)) != 0 && place.id <= place.last) {
        checkpoint.run_task([&] { place.hooks->call(place.id); });
      }
      if (place.hooks == &prepare_) return;
    }
  }

  void for_each_store(auto visit) {
    visit(idle_);
    visit(prepare_);
  }
  static void count(Stats& /*stats*/) {}

 private:
  struct Place {
    CallbackSet* hooks;
    std::uint64_t id;
    std::uint64_t last;
  };

  HookHandle add(CallbackSet& hooks, Task callback) {
    const HookHandle handle{++last_id_};
    hooks.add(handle.id, std::move(callback));
    return handle;
  }

  CallbackSet idle_;
  CallbackSet prepare_;
  std::uint64_t last_id_ = first_id();
  Place place_{};
};

/// N3. The queue_io callbacks, then what came from outside.
template <Choices P>
class NodePollPhase {
 public:
  static constexpr Phase phase = Phase::poll;

  explicit NodePollPhase(Reactor& reactor) : outside(reactor) {}

  Batches<typename P::Queue> io;
  PollPhase<P> outside;

  void begin() noexcept { io.start_batch(); }
  bool has_batch() const noexcept { return io.holds_tasks() || outside.has_batch(); }

  void drain(auto& checkpoint) {
    while (io.has_next()) checkpoint.run_task([&] { io.run_next(); });
    outside.drain(checkpoint);
  }

  void for_each_store(auto visit) { visit(io); }
  void count(Stats& stats) const { stats.tasks += io.size(); }
};

/// N4. What the two runtimes' check phases share; each has its own drain().
template <Choices P, BatchGate Gate>
class Immediates {
 public:
  static constexpr Phase phase = Phase::check;

  Immediates(Errors& errors, Gate gate) : immediates(gate) {
    errors.after_uncaught = [this] { immediates.push([] {}); };  // N11
  }

  Batches<typename P::Queue, Gate> immediates;

  void begin() noexcept { immediates.start_batch(); }
  bool has_batch() { return immediates.has_next(); }

  void for_each_store(auto visit) { visit(immediates); }
  void count(Stats& stats) const { stats.tasks += immediates.size(); }
};

template <class Checkpoint>
struct UntilACheckpoint {
  bool allows_next() const noexcept { return !checkpoint->is_needed(); }
  const Checkpoint* checkpoint;
};

template <Choices P, class Checkpoint>
class CheckPhase : public Immediates<P, UntilACheckpoint<Checkpoint>> {
 public:
  CheckPhase(Errors& errors, const Checkpoint& checkpoint)
      : CheckPhase::Immediates(errors, {&checkpoint}) {}

  void drain(Checkpoint& checkpoint) {
    while (!run_batch(checkpoint)) {  // C10
      if (!this->has_batch()) this->begin();
      if (!this->has_batch()) break;
    }
    checkpoint.run();
  }

 private:
  /// C9. Returns false if a throw cut it short.
  bool run_batch(Checkpoint& checkpoint) {
    while (checkpoint.guarded([&] { this->immediates.run_next(); })) {
      if (!this->has_batch()) return true;
      if (!checkpoint.run()) break;
    }
    return false;
  }
};

/// N5
class ClosePhase {
 public:
  static constexpr Phase phase = Phase::close;

  void push(Task callback) { waiting_.push(std::move(callback)); }
  bool has_waiting() const noexcept { return !waiting_.empty(); }

  void begin() noexcept {
    if (has_waiting()) batch_.swap(waiting_);
  }
  bool has_batch() const noexcept { return !batch_.empty(); }

  void drain(auto& checkpoint) {
    while (has_batch()) checkpoint.run_task([&] { batch_.pop()(); });
  }

  void for_each_store(auto visit) {
    visit(waiting_);
    visit(batch_);
  }
  void count(Stats& stats) const { stats.tasks += waiting_.size() + batch_.size(); }

 private:
  TaskStack waiting_;
  TaskStack batch_;
};

}  // namespace tick::detail
