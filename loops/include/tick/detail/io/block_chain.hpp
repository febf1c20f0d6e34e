// Memory that one thread fills and the loop uses up in the same order, in blocks that the loop
// hands back. Neither side ever waits for the other, and they share a cache line only once per
// block. Blocks start small, since most remotes post little. The largest are mapped, so that trim()
// gives them to the system and not to the heap.
//
// Every hand-over is in this header, where a program's ThreadSanitizer can see it.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <new>
#include <utility>

#include <tick/detail/io/wake_protocol.hpp>
#include <tick/detail/support.hpp>

namespace tick::detail {

class BlockChain : Pinned {
 public:
  BlockChain() = default;
  ~BlockChain() {
    trim();
    destroy_chain(current_ != nullptr ? current_ : first_);
  }

  /// Producer. A null pointer follows the last allocation of a block.
  [[gnu::always_inline]] std::byte* allocate(std::ptrdiff_t bytes) {
    if (end_ - tail_ < bytes) [[unlikely]] {
      add_block(static_cast<std::size_t>(bytes));
    }
    claim_lines_ahead();
    return std::exchange(tail_, tail_ + bytes);
  }

  /// Loop: hands back the block that it is in, and returns the start of the next.
  [[gnu::noinline]] std::byte* next_block() noexcept {
    Block* done = std::exchange(current_, current_ != nullptr ? current_->next : first_);
    if (done != nullptr) done->bytes < smallest_reused ? destroy(done) : hand_back(done);
    return current_->begin();
  }

  /// Loop: whether that is in the block that it is in.
  bool has_reached(const void* place) const noexcept {
    const std::less<const void*> before;
    return current_ != nullptr && before(current_, place) && before(place, current_->end());
  }

  std::size_t spare_bytes() const noexcept { return spare_bytes_.load(std::memory_order_relaxed); }
  /// Loop: with the block that it is in, which only destruction frees.
  std::size_t idle_bytes() const noexcept {
    return spare_bytes() + (current_ != nullptr ? current_->bytes : 0);
  }

  /// Loop, while nobody allocates.
  void trim() noexcept {
    destroy_chain(std::exchange(stash_, nullptr));
    destroy_chain(returned_.exchange(nullptr, std::memory_order_acquire));
    spare_bytes_.store(0, std::memory_order_relaxed);
  }

 private:
  static constexpr std::size_t smallest_reused = 16384;

  struct Block {
    std::byte* begin() noexcept { return reinterpret_cast<std::byte*>(this + 1); }
    std::byte* end() noexcept { return reinterpret_cast<std::byte*>(this) + bytes; }

    Block* next;
    std::size_t bytes;
  };

  /// A block with that much room, larger than `previous` if that is not the largest already.
  static Block* create(const Block* previous, std::size_t room);
  static void destroy(Block* block) noexcept;
  static void destroy_chain(Block* block) noexcept;

  /// A post's stores would each miss a line that the loop read last time round, and hold up
  /// those behind them.
  [[gnu::always_inline]] void claim_lines_ahead() const {
#ifdef __x86_64__
    asm volatile("prefetchw 2048(%0)" : : "r"(tail_));
#endif
  }

  [[gnu::noinline]] void add_block(std::size_t room) {
    if (stash_ == nullptr) stash_ = returned_.exchange(nullptr, std::memory_order_acquire);
    Block* block = stash_;
    if (block == nullptr) {
      block = create(last_, room + sizeof(void*));
    } else {
      stash_ = std::exchange(block->next, nullptr);
      spare_bytes_.fetch_sub(block->bytes, std::memory_order_relaxed);
      unpoison(block, block->bytes);
    }
    if (last_ == nullptr) {
      first_ = block;
    } else {
      last_->next = block;
      ::new (tail_) void*(nullptr);
    }
    last_ = block;
    tail_ = block->begin();
    end_ = block->end() - sizeof(void*);
  }

  void hand_back(Block* block) noexcept {
    poison(block->begin(), block->bytes - sizeof(Block));
    spare_bytes_.fetch_add(block->bytes, std::memory_order_relaxed);
    block->next = returned_.load(std::memory_order_relaxed);
    while (!returned_.compare_exchange_weak(block->next, block, std::memory_order_release,
                                            std::memory_order_relaxed)) {
    }
  }

  // Producer only.
  alignas(cache_line) std::byte* tail_ = nullptr;
  std::byte* end_ = nullptr;
  Block* last_ = nullptr;
  Block* stash_ = nullptr;  // Taken from `returned_`.

  alignas(cache_line) Block* current_ = nullptr;  // Loop only.
  Block* first_ = nullptr;                        // Written once, by the first allocation.
  std::atomic<Block*> returned_ = nullptr;        // The loop pushes; the producer takes them all.
  std::atomic<std::size_t> spare_bytes_ = 0;      // In `returned_` and `stash_`.
};

}  // namespace tick::detail
