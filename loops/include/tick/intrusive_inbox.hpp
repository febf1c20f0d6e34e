// One intrusive list for all of a loop's producers: a post links its node in with one atomic
// operation on the list's head, and the loop takes the whole list with another.
//
// The loop then sorts the nodes by remote, so that one backlog starves no other remote. That pass
// also reverses them for free, which is why producers push on a stack. Vyukov's queue needs no
// reversing, but there a producer that is descheduled between its two steps hides every later post,
// and after a fork() it does so for good.
//
// Nodes hold their closures in place, and are recycled through the same blocks as LaneInbox uses,
// so the two differ only in how a task gets across.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include <tick/detail/io/block_chain.hpp>
#include <tick/detail/record.hpp>
#include <tick/inbox.hpp>

namespace tick {

class IntrusiveInbox : detail::Pinned {
  /// A record follows it.
  struct Node {
    std::byte* record() noexcept { return reinterpret_cast<std::byte*>(this + 1); }

    Node* next;
    IntrusiveInbox* inbox;
  };

 public:
  struct Shared {
    alignas(detail::cache_line) std::atomic<Node*> newest = nullptr;
    alignas(detail::cache_line) std::uint64_t sortings = 0;  // Loop only.
  };

  explicit IntrusiveInbox(Shared& shared) : shared_(shared) {}

  template <Callback F>
  [[gnu::always_inline]] void push(F&& task) {
    using Record = detail::Record<std::decay_t<F>>;
    if constexpr (detail::FitsInRecord<F>) {
      Node* node = ::new (blocks_.allocate(sizeof(Node) + Record::bytes)) Node{nullptr, this};
      // Nodes must be linked in the order in which they lie, even if the constructor pushes.
      if constexpr (!detail::InertTask<F>) link(node);
      Record::build(node->record(), &consume<std::decay_t<F>>, std::forward<F>(task));
      if constexpr (detail::InertTask<F>) link(node);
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
  using Consume = void (*)(std::byte* record, bool run);

  template <std::invocable F>
  static void consume(std::byte* record, bool run) {
    run ? detail::Record<F>::call(record) : detail::Record<F>::destroy(record);
  }

  [[gnu::always_inline]] void link(Node* node) noexcept {
    Node* newest = shared_.newest.load(std::memory_order_relaxed);
    do {
      node->next = newest;
    } while (!shared_.newest.compare_exchange_weak(newest, node, std::memory_order_release,
                                                   std::memory_order_relaxed));
  }

  void take_front(bool run) {
    if (first_ == nullptr) sort_arrivals();
    Node* node = std::exchange(first_, first_->next);
    if (first_ == nullptr) end_ = &first_;
    if (!blocks_.has_reached(node)) [[unlikely]] {
      blocks_.next_block();
    }
    detail::word_at<Consume>(node->record())(node->record(), run);
  }

  /// Newest first, so each node goes between what its inbox had before and its newer nodes.
  [[gnu::noinline]] void sort_arrivals() noexcept {
    const std::uint64_t sorting = ++shared_.sortings;
    Node* node = shared_.newest.exchange(nullptr, std::memory_order_acquire);
    while (node != nullptr) {
      detail::prefetch_beyond(node, -512);
      IntrusiveInbox& inbox = *node->inbox;
      if (std::exchange(inbox.last_sorting_, sorting) != sorting) {
        inbox.old_end_ = std::exchange(inbox.end_, &node->next);
      }
      node = std::exchange(node->next, std::exchange(*inbox.old_end_, node));
    }
  }

  Shared& shared_;

  // Loop only.
  alignas(detail::cache_line) Node* first_ = nullptr;
  Node** end_ = &first_;
  Node** old_end_ = nullptr;  // As the last sorting found it.
  std::uint64_t last_sorting_ = 0;

  detail::BlockChain blocks_;
};

}  // namespace tick
