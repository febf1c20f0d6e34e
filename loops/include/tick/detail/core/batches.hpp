// Tasks that run in batches and can be cleared or unref'd while they wait, as immediates can.
// Tasks queued during a batch wait for the next one.
//
// A task's id is its position, so an ordinary task costs nothing beyond its place in the queue, and
// clearing only marks that position. Marked tasks take up room until their batch. When they come to
// outnumber the others, later tasks go to a sorted vector from which they can really be removed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include <tick/detail/support.hpp>
#include <tick/function.hpp>
#include <tick/handles.hpp>

namespace tick::detail {

/// What Batches knows about its tasks, apart from the queue that holds them.
class BatchLedger : Pinned {
 public:
  [[gnu::always_inline]] void clear(std::uint64_t id) {
    const std::uint64_t place = id - marks_start_;
    const bool ordinary = id >= front_ && id < back_ && !overflowing() && place < marks_.size() &&
                          marks_[place] == none;
    if (rarely(!ordinary)) return clear_slowly(id);
    marks_[place] = cleared;
    note_cleared(id);
  }
  void set_referenced(std::uint64_t id, bool wanted);
  bool is_waiting(std::uint64_t id) noexcept { return mark_of(id) != cleared; }
  bool is_referenced(std::uint64_t id) noexcept { return mark_of(id) == none; }

  /// The tasks that will still run.
  std::size_t size() const noexcept { return back_ - front_ - cleared_; }
  bool has_referenced() const noexcept { return usually(size() != unreferenced_); }
  /// Whether anything is held, cleared tasks included.
  bool holds_tasks() const noexcept { return rarely(front_ != back_); }

  void start_batch() noexcept { batch_end_ = back_; }

 protected:
  enum Mark : std::uint8_t { none, cleared, unreferenced };

  struct Overflow {
    std::uint64_t id;
    Task task;  // Empty once cleared or run.
    Mark mark;
  };

  bool overflowing() const noexcept { return queue_end_ != not_overflowing; }
  std::size_t queued() const noexcept {
    return std::min(back_, std::max(front_, queue_end_)) - front_;
  }
  bool front_is_plain() const noexcept { return front_ >= plain_from_; }
  Mark front_mark() const noexcept {
    return front_ - marks_start_ < marks_.size() ? marks_[front_ - marks_start_] : none;
  }

  /// Steps past the queue's first task. Returns whether that is to run.
  [[gnu::always_inline]] bool pass_front() noexcept {
    if (usually(front_is_plain())) return ++front_, true;
    const Mark mark = front_mark();
    ++front_;
    if (mark == cleared) return --cleared_, false;
    if (rarely(mark == unreferenced)) --unreferenced_;
    return true;
  }

  /// A task's constructor may push others while its own id is being taken. Queues differ in which
  /// they would put first, so for that long the others go to the overflow.
  std::uint64_t begin_push() noexcept {
    queue_end_ = back_ + 1;
    return back_++;
  }
  void end_push(std::uint64_t id) noexcept {
    if (usually(back_ == id + 1)) {
      queue_end_ = not_overflowing;
    } else {
      plain_from_ = not_overflowing;
    }
  }
  void abandon_push(std::uint64_t id) noexcept;

  std::uint64_t push_overflow(Task task);
  /// Steps to the first overflow task of the batch, if there is one.
  bool seek_overflow() noexcept;
  Task take_overflow() noexcept;

  std::size_t ledger_bytes() const noexcept {
    return holds_tasks() ? 0 : marks_.capacity() + overflow_.capacity() * sizeof(Overflow);
  }
  void trim_ledger() noexcept;

  static constexpr std::uint64_t not_overflowing = ~std::uint64_t{};

  std::uint64_t front_ = first_id();
  std::uint64_t back_ = front_;
  std::uint64_t batch_end_ = front_;
  std::uint64_t queue_end_ = not_overflowing;  // Ids from here on are in `overflow_`.

 private:
  /// Cleared tasks up to this many are not worth leaving the queue for.
  static constexpr std::size_t tolerated_cleared = 4096;

  void note_cleared(std::uint64_t id) noexcept {
    plain_from_ = std::max(plain_from_, id + 1);
    if (++cleared_ > tolerated_cleared && cleared_ > 3 * size() && !overflowing()) {
      queue_end_ = back_;
      plain_from_ = not_overflowing;
    }
  }

  void clear_slowly(std::uint64_t id);
  void seek_to(std::uint64_t id) noexcept;
  /// `cleared` for any id that is not waiting.
  Mark mark_of(std::uint64_t id) noexcept;
  Mark* find_mark(std::uint64_t id);
  Overflow* find_overflow(std::uint64_t id) noexcept;
  void set_mark(Mark& mark, Mark value) noexcept;
  Task remove_overflow(Overflow& entry) noexcept;

  std::uint64_t plain_from_ = 0;  // Ids from here on are unmarked and in the queue.
  std::size_t cleared_ = 0;       // Ids between front and back that will not run.
  std::size_t unreferenced_ = 0;
  std::size_t overflow_live_ = 0;
  std::uint64_t marks_start_ = 0;
  std::vector<Mark> marks_;
  std::vector<Overflow> overflow_;
  std::size_t overflow_front_ = 0;
};

/// For tasks that each have a checkpoint of their own.
struct OneAtATime {
  static bool allows_next() { return false; }
};

/// Is asked after a task whether the next may follow within the same run_next().
template <class G>
concept BatchGate = requires(const G& gate) {
  { gate.allows_next() } -> std::same_as<bool>;
};

template <TaskQueue Queue, BatchGate Gate = OneAtATime>
class Batches : public BatchLedger {
 public:
  explicit Batches(Gate gate = {}) : gate_(gate) {}

  template <Callback F>
  [[gnu::always_inline]] std::uint64_t push(F&& task) {
    if (overflowing()) [[unlikely]] {
      return overflow<std::decay_t<F>>(std::forward<F>(task));
    }
    if constexpr (std::is_trivially_constructible_v<std::decay_t<F>, F> &&
                  std::is_trivially_move_constructible_v<std::decay_t<F>>) {
      enqueue(std::forward<F>(task));
      return back_++;
    } else {
      const std::uint64_t id = begin_push();
      try {
        enqueue(std::forward<F>(task));
      } catch (...) {
        abandon_push(id);
        throw;
      }
      end_push(id);
      return id;
    }
  }

  /// Whether the batch has a task left. Drops the cleared ones ahead of it.
  [[gnu::always_inline]] bool has_next() {
    return usually(front_is_plain()) ? front_ < batch_end_ : skip_cleared();
  }

  /// Runs the task that has_next() found, unless it has been cleared since, and perhaps more.
  [[gnu::always_inline]] void run_next() {
    if (rarely(front_ >= queue_end_)) return run_overflow();
    std::size_t limit = rarely(overflowing()) ? 1 : batch_end_ - front_;
    if constexpr (PacedQueue<Queue, Batches>) {
      queue_.run(limit, *this);
    } else {
      do {
        admits() ? static_cast<void>(queue_.run(1)) : queue_.drop_front();
      } while (--limit != 0 && goes_on());
    }
  }

  /// Destroys the cleared tasks at the front, ahead of their batch. Returns whether there were any.
  bool drop_cleared() {
    if (size() != 0 || !holds_tasks()) return false;
    start_batch();
    skip_cleared();
    return true;
  }

  bool drop_all() {
    const bool had_tasks = holds_tasks();
    for (start_batch(); has_next();) {
      if (front_ < queue_end_) {
        drop_front();
      } else {
        take_overflow();
      }
    }
    return had_tasks;
  }

  std::size_t spare_bytes() const noexcept { return queue_.spare_bytes() + ledger_bytes(); }

  void trim() {
    queue_.trim();
    trim_ledger();
  }

  // The queue's Pace.
  [[gnu::always_inline]] bool admits() noexcept { return pass_front(); }
  [[gnu::always_inline]] bool goes_on() const { return gate_.allows_next(); }

 private:
  template <Callback F>
  [[gnu::always_inline]] void enqueue(F&& task) {
    if constexpr (PacedQueue<Queue, Batches>) {
      queue_.push(std::forward<F>(task), *this);
    } else {
      queue_.push(std::forward<F>(task));
    }
  }

  /// By value, or every caller would have to keep its closure in memory for this.
  template <std::invocable F>
  [[gnu::noinline]] std::uint64_t overflow(F task) {
    return push_overflow(Task(std::move(task)));
  }

  void drop_front() {
    pass_front();
    queue_.drop_front();
  }

  [[gnu::noinline]] bool skip_cleared() {
    while (front_ < std::min(batch_end_, queue_end_)) {
      if (front_mark() != cleared) return true;
      drop_front();
    }
    return front_ >= queue_end_ && seek_overflow();
  }

  [[gnu::noinline]] void run_overflow() {
    if (Task task = take_overflow()) task();
  }

  [[no_unique_address]] Gate gate_;
  Queue queue_;
};

}  // namespace tick::detail
