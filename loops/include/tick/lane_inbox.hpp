// The default inbox: closures stored in place, in blocks that the loop hands back to the producer.
// Neither side ever waits for the other, and they share a cache line only once per block.
#pragma once

#include <atomic>
#include <cstddef>
#include <new>
#include <utility>

#include <tick/detail/io/wake_protocol.hpp>
#include <tick/detail/record.hpp>
#include <tick/function.hpp>
#include <tick/inbox.hpp>

namespace tick {

class LaneInbox : detail::Pinned {
 public:
  LaneInbox() = default;
  ~LaneInbox();

  template <Callback F>
  [[gnu::always_inline]] void push(F&& task) {
    using Closure = std::decay_t<F>;
    if constexpr (detail::FitsInRecord<F>) {
      constexpr auto bytes = static_cast<std::ptrdiff_t>(detail::Record<Closure>::bytes);
      if (end_ - tail_ < bytes) [[unlikely]] {
        add_block();
      }
      detail::Record<Closure>::build(tail_, &consume<Closure>, std::forward<F>(task));
      tail_ += bytes;
      claim_lines_ahead();
    } else {
      push(Task(std::forward<F>(task)));
    }
  }

  void run_front() { take_front(true); }
  void drop_front() noexcept { take_front(false); }

  std::size_t spare_bytes() const noexcept;
  void trim() noexcept;

 private:
  struct Block;
  /// Null in place of a record means "go on in the next block".
  using Consume = void (*)(std::byte*& head, bool run);

  template <std::invocable F>
  static void consume(std::byte*& head, bool run) {
    std::byte* record = std::exchange(head, head + detail::Record<F>::bytes);
    run ? detail::Record<F>::call(record) : detail::Record<F>::destroy(record);
  }

  Consume front() const { return detail::word_at<Consume>(head_); }

  void take_front(bool run) {
    if (front() == nullptr) [[unlikely]] {
      next_block();
    }
    front()(head_, run);
  }

  /// The next post's barrier waits for this one's stores, which would each miss a line that the
  /// loop read last time round.
  [[gnu::always_inline]] void claim_lines_ahead() const {
#ifdef __x86_64__
    asm volatile("prefetchw 512(%0)" : : "r"(tail_));
#endif
  }

  void add_block();
  void next_block() noexcept;

  // Producer only.
  std::byte* tail_ = nullptr;
  std::byte* end_ = nullptr;
  Block* last_ = nullptr;
  Block* stash_ = nullptr;  // Taken from `returned_`.

  // Loop only.
  alignas(detail::cache_line) Consume before_first_block_ = nullptr;
  std::byte* head_ = reinterpret_cast<std::byte*>(&before_first_block_);
  Block* current_ = nullptr;

  alignas(detail::cache_line) Block* first_ = nullptr;  // Written once, by the first push.
  std::atomic<Block*> returned_ = nullptr;     // The loop pushes; the producer takes them all.
  std::atomic<std::size_t> spare_blocks_ = 0;  // In `returned_` and `stash_`.
};

}  // namespace tick
