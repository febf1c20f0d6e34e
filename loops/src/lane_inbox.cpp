#include <tick/lane_inbox.hpp>

namespace tick {

struct LaneInbox::Block {
  static void delete_chain(Block* block) noexcept {
    while (block != nullptr) {
      detail::unpoison(block, sizeof(Block));
      delete std::exchange(block, block->next);
    }
  }

  Block* next;
  alignas(void*) std::byte records[16360];
};

LaneInbox::~LaneInbox() {
  trim();
  Block::delete_chain(current_ != nullptr ? current_ : first_);
}

void LaneInbox::add_block() {
  if (stash_ == nullptr) stash_ = returned_.exchange(nullptr, std::memory_order_acquire);
  Block* block = stash_;
  if (block == nullptr) {
    block = new Block;
  } else {
    stash_ = block->next;
    spare_blocks_.fetch_sub(1, std::memory_order_relaxed);
    detail::unpoison(block, sizeof(Block));
  }
  block->next = nullptr;
  if (last_ == nullptr) {
    first_ = block;
  } else {
    last_->next = block;
    ::new (tail_) Consume(nullptr);
  }
  last_ = block;
  tail_ = block->records;
  end_ = tail_ + sizeof(block->records) - sizeof(Consume);
}

void LaneInbox::next_block() noexcept {
  Block* done = std::exchange(current_, current_ != nullptr ? current_->next : first_);
  head_ = current_->records;
  if (done == nullptr) return;
  detail::poison(done->records, sizeof(done->records));
  spare_blocks_.fetch_add(1, std::memory_order_relaxed);
  done->next = returned_.load(std::memory_order_relaxed);
  while (!returned_.compare_exchange_weak(done->next, done, std::memory_order_release,
                                          std::memory_order_relaxed)) {
  }
}

std::size_t LaneInbox::spare_bytes() const noexcept {
  return spare_blocks_.load(std::memory_order_relaxed) * sizeof(Block);
}

void LaneInbox::trim() noexcept {
  Block::delete_chain(std::exchange(stash_, nullptr));
  Block::delete_chain(returned_.exchange(nullptr, std::memory_order_acquire));
  spare_blocks_.store(0, std::memory_order_relaxed);
}

}  // namespace tick
