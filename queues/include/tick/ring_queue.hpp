// A FIFO of closures stored in place, in a ring of linked, recycled pages.
// Not one growing array: a running task may push, and growth would move it mid-call.
// Each record calls the next itself, so every closure type has a call site, and a branch
// prediction, of its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <utility>

#include <tick/detail/pool.hpp>
#include <tick/detail/record.hpp>
#include <tick/task_queue.hpp>

namespace tick {

/// The default queue. Threads: one. Errors: as TaskQueue says.
class RingQueue : detail::Pinned {
 public:
  RingQueue() = default;
  ~RingQueue() {
    while (!empty()) drop_front();
    if (tail_ != nullptr) leave_page(tail_);
  }

  template <Callback F>
  [[gnu::always_inline]] void push(F&& task) {
    using Closure = std::decay_t<F>;
    if constexpr (detail::FitsInRecord<F>) {
      constexpr auto bytes = static_cast<std::ptrdiff_t>(detail::Record<Closure>::bytes);
      if (end_ - tail_ < bytes) [[unlikely]] {
        add_page();
      }
      std::byte* record = std::exchange(tail_, tail_ + bytes);
      ::new (record) const Kind*(&kind_of<Closure>);
      ::new (detail::Record<Closure>::storage(record)) Closure(std::forward<F>(task));
    } else {
      push(detail::Pooled<Closure>(pool_, std::forward<F>(task)));
    }
  }

  [[gnu::always_inline]] std::size_t run(std::size_t limit) {
    if (limit == 1 && detail::usually(!empty())) return kind(head_).run(*this, head_, 1), 1;
    std::size_t ran = 0;
    while (ran < limit && !empty()) {
      const std::size_t budget = std::min(limit - ran, longest_chain);
      ran += budget - kind(head_).run(*this, head_, budget);
    }
    return ran;
  }

  void drop_front() noexcept {
    if (&kind(head_) == &jump) head_ = follow_jump(head_);
    std::byte* record = std::exchange(head_, head_ + kind(head_).bytes);
    if (kind(record).destroy != nullptr) kind(record).destroy(record);
  }

  bool empty() const noexcept { return head_ == tail_; }

  std::size_t size() const noexcept {
    std::size_t count = 0;
    for (std::byte* record = head_; record != tail_; record += kind(record).bytes, ++count) {
      if (&kind(record) == &jump) record = jump_target(record);
    }
    return count;
  }

  std::size_t spare_bytes() const noexcept { return pool_.spare_bytes(); }
  void trim() noexcept { pool_.trim(); }

 private:
  /// Bounds the stack where the compiler does not turn the call to the next record into a jump.
  static constexpr std::size_t longest_chain = 128;

  struct Kind {
    /// Runs this record and those after it; returns what is left of the budget.
    std::size_t (*run)(RingQueue&, std::byte* record, std::size_t budget);
    void (*destroy)(std::byte* record);  // Null when there is nothing to do.
    std::size_t bytes;
  };

  static const Kind& kind(std::byte* record) {
    return **std::launder(reinterpret_cast<const Kind**>(record));
  }

  // Aligned, or where the linker happens to put it changes the cost of a task by a sixth.
  template <std::invocable F>
  [[gnu::aligned(64)]] static std::size_t run_from(RingQueue& queue, std::byte* record,
                                                   std::size_t budget) {
    std::byte* next = queue.head_ = record + detail::Record<F>::bytes;
    detail::Record<F>::call(record);
    if (--budget == 0 || next == queue.tail_) return budget;
    return kind(next).run(queue, next, budget);
  }

  template <std::invocable F>
  static void destroy(std::byte* record) {
    detail::Record<F>::closure(record).~F();
  }

  template <std::invocable F>
  static constexpr Kind kind_of{&run_from<F>,
                                std::is_trivially_destructible_v<F> ? nullptr : &destroy<F>,
                                detail::Record<F>::bytes};

  // A jump ends a page. It is only written when a task is about to follow it, and only read after
  // the page's last task has been destroyed.
  static std::size_t run_jump(RingQueue& queue, std::byte* record, std::size_t budget) {
    std::byte* next = queue.follow_jump(record);
    return kind(next).run(queue, next, budget);
  }
  static constexpr Kind jump{&run_jump, nullptr, 2 * detail::record_word};

  static std::byte* jump_target(std::byte* record) {
    return *std::launder(reinterpret_cast<std::byte**>(record + detail::record_word));
  }

  std::byte* follow_jump(std::byte* record) noexcept {
    std::byte* target = jump_target(record);
    leave_page(record);
    return target;
  }

  void leave_page(std::byte* inside) noexcept {
    pool_.pages().give_back(detail::Pages::page_of(inside));
  }

  [[gnu::noinline]] void add_page() {
    detail::Pages::Header* page = pool_.pages().take();
    auto* start = reinterpret_cast<std::byte*>(page + 1);
    if (tail_ == nullptr) {
      head_ = start;
    } else {
      ::new (tail_) const Kind*(&jump);
      ::new (tail_ + detail::record_word) std::byte*(start);
    }
    tail_ = start;
    end_ = reinterpret_cast<std::byte*>(page) + detail::Pages::page_bytes - jump.bytes;
  }

  std::byte* head_ = nullptr;
  std::byte* tail_ = nullptr;
  std::byte* end_ = nullptr;
  detail::Pool pool_;
};

}  // namespace tick
