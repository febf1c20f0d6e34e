// A FIFO of closures stored in place, in a ring of linked, recycled pages.
// Not one growing array: a running task may push, and growth would move it mid-call.
// Each record calls the next itself, so every closure type has a call site, and a branch
// prediction, of its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <utility>

#include <tick/detail/paced_queue.hpp>
#include <tick/detail/pool.hpp>
#include <tick/detail/record.hpp>
#include <tick/task_queue.hpp>

namespace tick {
namespace detail {

template <Pace P>
class Ring : Pinned {
 public:
  Ring() = default;
  explicit Ring(P pace) : pace_(pace) {}
  ~Ring() {
    while (!empty()) drop_front();
    if (tail_ != nullptr) leave_page(tail_);
  }

  template <Callback F>
  [[gnu::always_inline]] void push(F&& task) {
    using Closure = std::decay_t<F>;
    if constexpr (FitsInRecord<F>) {
      constexpr auto bytes = static_cast<std::ptrdiff_t>(Record<Closure>::bytes);
      if (end_ - tail_ < bytes) [[unlikely]] {
        add_page();
      }
      Record<Closure>::build(std::exchange(tail_, tail_ + bytes), &run_from<Closure>,
                             std::forward<F>(task));
    } else {
      push(Pooled<Closure>(pool_, std::forward<F>(task)));
    }
  }

  [[gnu::always_inline]] std::size_t run(std::size_t limit) {
    if (limit == 1 && usually(!empty())) return run_some(1), 1;
    std::size_t ran = 0;
    while (ran < limit && !empty()) ran += run_some(limit - ran);
    return ran;
  }

  void drop_front() noexcept { call(head_, drop); }

  bool empty() const noexcept { return head_ == tail_; }

  std::size_t size() const noexcept {
    std::size_t count = 0;
    for (cursor_ = head_; cursor_ != tail_; ++count) const_cast<Ring*>(this)->call(cursor_, pass);
    return count;
  }

  std::size_t spare_bytes() const noexcept { return pool_.spare_bytes(); }
  void trim() noexcept { pool_.trim(); }

 protected:
  [[gnu::always_inline]] std::size_t run_some(std::size_t limit) {
    const auto budget = static_cast<Order>(std::min(limit, longest_chain));
    return static_cast<std::size_t>(budget - call(head_, budget));
  }

 private:
  /// How many records to run, or one of the two below. A table of functions would be plainer, but
  /// its extra load delays every mispredicted call.
  using Order = std::ptrdiff_t;
  static constexpr Order drop = 0;
  static constexpr Order pass = -1;  // Only moves `cursor_` past the record.

  /// The first word of a record. Returns how many more it could have run.
  using Thunk = Order (*)(Ring&, std::byte* record, Order);

  [[gnu::always_inline]] Order call(std::byte* record, Order order) {
    return word_at<Thunk>(record)(*this, record, order);
  }

  // Aligned, or where the linker happens to put it changes the cost of a task by a sixth.
  template <std::invocable F>
  [[gnu::aligned(64)]] static Order run_from(Ring& queue, std::byte* record, Order order) {
    std::byte* next = record + Record<F>::bytes;
    if (rarely(order <= drop)) {
      (order == drop ? queue.head_ : queue.cursor_) = next;
      if (order == drop) Record<F>::destroy(record);
      return 0;
    }
    queue.head_ = next;
    usually(queue.pace_.admits()) ? Record<F>::call(record) : Record<F>::destroy(record);
    if (rarely(--order == 0) || rarely(next == queue.tail_) || !queue.pace_.goes_on()) return order;
    return queue.call(next, order);
  }

  // A jump ends a page. It is only written when a task is about to follow it, and only read after
  // the page's last task has been destroyed.
  static Order jump(Ring& queue, std::byte* record, Order order) {
    auto* next = word_at<std::byte*>(record + record_word);
    if (order != pass) {
      queue.leave_page(record);
      queue.pool_.pages().prefetch(Pages::page_of(next)->next);
    }
    return queue.call(next, order);
  }
  static constexpr std::size_t jump_bytes = 2 * record_word;

  void leave_page(std::byte* inside) noexcept { pool_.pages().give_back(Pages::page_of(inside)); }

  [[gnu::noinline]] void add_page() {
    Pages::Header* page = pool_.pages().take();
    page->next = nullptr;
    auto* start = reinterpret_cast<std::byte*>(page + 1);
    if (tail_ == nullptr) {
      head_ = start;
    } else {
      Pages::page_of(tail_)->next = page;
      ::new (tail_) Thunk(&jump);
      ::new (tail_ + record_word) std::byte*(start);
    }
    tail_ = start;
    end_ = reinterpret_cast<std::byte*>(page) + Pages::page_bytes - jump_bytes;
  }

  std::byte* head_ = nullptr;
  std::byte* tail_ = nullptr;
  std::byte* end_ = nullptr;
  [[no_unique_address]] P pace_;
  mutable std::byte* cursor_ = nullptr;
  Pool pool_;
};

}  // namespace detail

/// The default queue. Threads: one. Errors: as TaskQueue says.
class RingQueue : public detail::Ring<detail::FullSpeed> {};

template <detail::Pace P>
class detail::PacedQueue<RingQueue, P> : public Ring<P> {
 public:
  using Ring<P>::Ring, Ring<P>::run_some;
  template <Callback F>
  static constexpr bool is_placed_first = FitsInRecord<F>;
};

}  // namespace tick
