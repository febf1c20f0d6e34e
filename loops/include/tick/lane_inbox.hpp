// The default inbox: each remote stores its closures in place, in a ring of blocks of its own, so
// producers never contend.
#pragma once

#include <cstddef>
#include <utility>

#include <tick/detail/io/block_chain.hpp>
#include <tick/detail/record.hpp>
#include <tick/inbox.hpp>

namespace tick {

class LaneInbox : detail::Pinned {
 public:
  template <Callback F>
  [[gnu::always_inline]] void push(F&& task) {
    using Record = detail::Record<std::decay_t<F>>;
    if constexpr (detail::FitsInRecord<F>) {
      Record::build(blocks_.allocate(Record::bytes), &consume<std::decay_t<F>>,
                    std::forward<F>(task));
    } else {
      push(detail::box(std::forward<F>(task)));
    }
  }

  void run_front() { take_front(true); }
  void drop_front() noexcept { take_front(false); }

  std::size_t spare_bytes() const noexcept { return blocks_.spare_bytes(); }
  std::size_t idle_bytes() const noexcept { return blocks_.idle_bytes(); }
  void trim() noexcept { blocks_.trim(); }

 private:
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
      head_ = blocks_.next_block();
    }
    front()(head_, run);
  }

  // Loop only.
  Consume before_first_block_ = nullptr;
  std::byte* head_ = reinterpret_cast<std::byte*>(&before_first_block_);

  detail::BlockChain blocks_;
};

}  // namespace tick
