#include <tick/detail/core/batches.hpp>

namespace tick::detail {

void BatchLedger::clear_slowly(std::uint64_t id) {
  if (Overflow* entry = find_overflow(id)) {
    remove_overflow(*entry);
  } else if (Mark* mark = find_mark(id); mark != nullptr && *mark != cleared) {
    set_mark(*mark, cleared);
    note_cleared(id);
  }
}

void BatchLedger::set_referenced(std::uint64_t id, bool wanted) {
  Overflow* entry = find_overflow(id);
  Mark* mark = entry != nullptr ? &entry->mark : find_mark(id);
  if (mark != nullptr && *mark != cleared) set_mark(*mark, wanted ? none : unreferenced);
}

void BatchLedger::set_mark(Mark& mark, Mark value) noexcept {
  unreferenced_ += static_cast<std::size_t>(value == unreferenced);
  unreferenced_ -= static_cast<std::size_t>(std::exchange(mark, value) == unreferenced);
}

BatchLedger::Mark BatchLedger::mark_of(std::uint64_t id) noexcept {
  if (const Overflow* entry = find_overflow(id)) return entry->mark;
  if (id - front_ >= queued()) return cleared;
  return id - marks_start_ < marks_.size() ? marks_[id - marks_start_] : none;
}

BatchLedger::Mark* BatchLedger::find_mark(std::uint64_t id) {
  if (id - front_ >= queued()) return nullptr;
  if (id - marks_start_ >= marks_.size()) {
    const std::size_t passed = std::min<std::size_t>(front_ - marks_start_, marks_.size());
    marks_.erase(marks_.begin(), marks_.begin() + static_cast<std::ptrdiff_t>(passed));
    marks_start_ = front_;
    marks_.resize(2 * queued(), none);
  }
  plain_from_ = std::max(plain_from_, id + 1);
  return &marks_[id - marks_start_];
}

void BatchLedger::abandon_push(std::uint64_t id) noexcept {
  end_push(id);
  if (overflowing()) {
    queue_end_ = id;  // The id stays as a gap among the overflow's.
    ++cleared_;
  } else {
    --back_;
  }
}

std::uint64_t BatchLedger::push_overflow(Task task) {
  if (overflow_.size() > 2 * overflow_live_ + 64) {
    std::erase_if(overflow_, [](const Overflow& entry) { return !entry.task; });
    overflow_front_ = 0;
  }
  overflow_.push_back({back_, std::move(task), none});
  ++overflow_live_;
  return back_++;
}

BatchLedger::Overflow* BatchLedger::find_overflow(std::uint64_t id) noexcept {
  if (id < queue_end_ || overflow_.empty()) return nullptr;
  const auto entry = overflow_.back().id == id
                         ? overflow_.end() - 1
                         : std::ranges::lower_bound(overflow_, id, {}, &Overflow::id);
  return entry != overflow_.end() && entry->id == id && entry->task ? &*entry : nullptr;
}

Task BatchLedger::remove_overflow(Overflow& entry) noexcept {
  set_mark(entry.mark, none);
  --overflow_live_;
  ++cleared_;
  return std::move(entry.task);
}

void BatchLedger::seek_to(std::uint64_t id) noexcept { cleared_ -= id - std::exchange(front_, id); }

bool BatchLedger::seek_overflow() noexcept {
  while (overflow_front_ < overflow_.size() && !overflow_[overflow_front_].task) ++overflow_front_;
  if (overflow_front_ < overflow_.size()) {
    seek_to(overflow_[overflow_front_].id);
    return front_ < batch_end_;
  }
  overflow_.clear();
  overflow_front_ = 0;
  seek_to(back_);
  queue_end_ = not_overflowing;
  plain_from_ = 0;
  return false;
}

Task BatchLedger::take_overflow() noexcept {
  const bool in_place =
      overflow_front_ < overflow_.size() && overflow_[overflow_front_].id == front_;
  Overflow* entry = in_place ? &overflow_[overflow_front_] : find_overflow(front_);
  return entry != nullptr && entry->task ? remove_overflow(*entry) : Task();
}

void BatchLedger::trim_ledger() noexcept {
  if (holds_tasks()) return;
  marks_ = decltype(marks_)();
  overflow_ = decltype(overflow_)();
}

}  // namespace tick::detail
