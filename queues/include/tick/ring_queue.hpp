// A FIFO of closures stored in place, in a ring of linked, recycled pages.
// Not one growing array: a running task may push, and growth would move it mid-call.
// Each record calls the next itself, so every closure type has a call site, and a branch
// prediction, of its own.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include <tick/detail/chain.hpp>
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

  template <Callback F, Pace P = detail::FullSpeed>
  [[gnu::always_inline]] void push(F&& task, const P& pace = {}) {
    using Closure = std::decay_t<F>;
    if constexpr (detail::FitsInRecord<F>) {
      constexpr auto bytes = static_cast<std::ptrdiff_t>(detail::Record<Closure>::bytes);
      if (end_ - tail_ < bytes) [[unlikely]] {
        add_page();
      }
      detail::Record<Closure>::build(std::exchange(tail_, tail_ + bytes), &run_from<Closure, P>,
                                     std::forward<F>(task));
    } else {
      push(detail::Pooled<Closure>(pool_, std::forward<F>(task)), pace);
    }
  }

  [[gnu::always_inline]] std::size_t run(std::size_t limit) {
    return chain_.run(*this, limit, [this](Order order) { return call(head_, order); });
  }

  template <Pace P>
  [[gnu::always_inline]] void run(std::size_t limit, P& pace) {
    chain_.begin(pace);
    call(head_, static_cast<Order>(limit));
  }

  void drop_front() noexcept { call(head_, drop); }

  bool empty() const noexcept { return head_ == tail_; }

  std::size_t size() const noexcept {
    std::size_t count = 0;
    for (cursor_ = head_; cursor_ != tail_; ++count)
      const_cast<RingQueue*>(this)->call(cursor_, pass);
    return count;
  }

  std::size_t spare_bytes() const noexcept { return pool_.spare_bytes(); }
  void trim() noexcept { pool_.trim(); }

 private:
  /// How many records to run, which may be none, or one of the two below. A table of functions
  /// would be plainer, but its extra load delays every mispredicted call.
  using Order = std::ptrdiff_t;
  static constexpr Order drop = -1;
  static constexpr Order pass = -2;  // Only moves `cursor_` past the record.

  /// The first word of a record. Returns how many more it could have run.
  using Thunk = Order (*)(RingQueue&, std::byte* record, Order);

  [[gnu::always_inline]] Order call(std::byte* record, Order order) {
    return detail::word_at<Thunk>(record)(*this, record, order);
  }

  // Aligned, or where the linker happens to put it changes the cost of a task by a sixth.
  template <std::invocable F, Pace P>
  [[gnu::aligned(64)]] static Order run_from(RingQueue& queue, std::byte* record, Order order) {
    using detail::rarely;
    using Record = detail::Record<F>;
    std::byte* next = record + Record::bytes;
    if (rarely(order <= 0)) {
      if (order != 0) (order == drop ? queue.head_ : queue.cursor_) = next;
      if (order == drop) Record::destroy(record);
      return 0;
    }
    queue.head_ = next;
    queue.chain_.admits<P>() ? Record::call(record) : Record::destroy(record);
    // Without a pace, the next record finds out that the order is used up: one branch less here.
    if (rarely(--order == 0 && !std::same_as<P, detail::FullSpeed>)) return 0;
    if (!queue.chain_.goes_on<P>(next == queue.tail_)) return order;
    return queue.call(next, order);
  }

  // A jump ends a page. It is only written when a task is about to follow it, and only read after
  // the page's last task has been destroyed.
  static Order jump(RingQueue& queue, std::byte* record, Order order) {
    if (order == 0) return 0;
    auto* next = detail::word_at<std::byte*>(record + detail::record_word);
    if (order != pass) {
      queue.leave_page(record);
      queue.pool_.pages().prefetch(detail::Pages::page_of(next)->next);
    }
    return queue.call(next, order);
  }
  static constexpr std::size_t jump_bytes = 2 * detail::record_word;

  void leave_page(std::byte* inside) noexcept {
    pool_.pages().give_back(detail::Pages::page_of(inside));
  }

  [[gnu::noinline]] void add_page() {
    detail::Pages::Header* page = pool_.pages().take();
    page->next = nullptr;
    auto* start = reinterpret_cast<std::byte*>(page + 1);
    if (tail_ == nullptr) {
      head_ = start;
    } else {
      detail::Pages::page_of(tail_)->next = page;
      ::new (tail_) Thunk(&jump);
      ::new (tail_ + detail::record_word) std::byte*(start);
    }
    tail_ = start;
    end_ = reinterpret_cast<std::byte*>(page) + detail::Pages::page_bytes - jump_bytes;
  }

  std::byte* head_ = nullptr;
  std::byte* tail_ = nullptr;
  std::byte* end_ = nullptr;
  detail::Chain chain_;
  mutable std::byte* cursor_ = nullptr;
  detail::Pool pool_;
};

}  // namespace tick
