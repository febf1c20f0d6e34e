// A FIFO of linked nodes, each holding its own closure.
// It pays a dependent load per task that RingQueue does not; in return a caller can own the node,
// and then pushing cannot fail.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <tick/detail/pool.hpp>
#include <tick/task_queue.hpp>

namespace tick {

/// Threads: one. Errors: as TaskQueue says.
class IntrusiveQueue : detail::Pinned {
  struct Link;

  struct Kind {
    /// Runs this node and those after it; returns what is left of the budget.
    std::size_t (*run)(IntrusiveQueue&, Link*, std::size_t budget);
    void (*drop)(Link*);
  };

  struct Link {
    const Kind* kind;
    Link* next = nullptr;
  };

 public:
  /// A task that its caller owns. It must outlive its stay in the queue, and may be pushed again
  /// once it has begun to run.
  template <std::invocable F>
  class Node : Link, detail::Pinned {
   public:
    explicit Node(F task) : Link{nullptr}, task_(std::move(task)) {}
    bool queued() const noexcept { return this->kind != nullptr; }

   private:
    friend IntrusiveQueue;
    static void drop(Link* link) { link->kind = nullptr; }
    static void call(Link* link) {
      drop(link);
      static_cast<void>(static_cast<Node*>(link)->task_());
    }
    F task_;
  };

  IntrusiveQueue() = default;
  ~IntrusiveQueue() {
    while (!empty()) drop_front();
  }

  template <Callback F>
  [[gnu::always_inline]] void push(F&& task) {
    append(pool_.create<PooledNode<std::decay_t<F>>>(std::in_place, std::forward<F>(task)));
  }

  /// Does nothing if the node is queued already.
  template <std::invocable F>
  void push(Node<F>& node) noexcept {
    if (node.queued()) return;
    Link* link = &node;
    *link = {&kind_of<Node<F>::call, Node<F>::drop>};
    append(link);
  }

  std::size_t run(std::size_t limit) {
    std::size_t ran = 0;
    while (ran < limit && !empty()) {
      const std::size_t budget = std::min(limit - ran, longest_chain);
      ran += budget - head_->kind->run(*this, head_, budget);
    }
    return ran;
  }

  void drop_front() noexcept {
    Link* link = head_;
    unlink(link);
    link->kind->drop(link);
  }

  bool empty() const noexcept { return head_ == nullptr; }

  std::size_t size() const noexcept {
    std::size_t count = 0;
    for (const Link* link = head_; link != nullptr; link = link->next) ++count;
    return count;
  }

  std::size_t spare_bytes() const noexcept { return pool_.spare_bytes(); }
  void trim() noexcept { pool_.trim(); }

 private:
  /// Bounds the stack where the compiler does not turn the call to the next node into a jump.
  static constexpr std::size_t longest_chain = 128;

  template <std::invocable F>
  struct PooledNode : Link {
    template <Callback From>
    PooledNode(std::in_place_t /*tag*/, From&& from)
        : Link{&kind_of<call, drop>}, task(std::forward<From>(from)) {}
    static void drop(Link* link) { detail::Pool::destroy(static_cast<PooledNode*>(link)); }
    static void call(Link* link) {
      const detail::AtExit destroy([link] { drop(link); });
      static_cast<void>(static_cast<PooledNode*>(link)->task());
    }
    F task;
  };

  template <void (*Call)(Link*)>
  static std::size_t run_from(IntrusiveQueue& queue, Link* link, std::size_t budget) {
    queue.unlink(link);
    Call(link);
    Link* next = queue.head_;
    if (--budget == 0 || next == nullptr) return budget;
    return next->kind->run(queue, next, budget);
  }

  template <void (*Call)(Link*), void (*Drop)(Link*)>
  static constexpr Kind kind_of{&run_from<Call>, Drop};

  void append(Link* link) noexcept { *std::exchange(tail_, &link->next) = link; }

  void unlink(Link* first) noexcept {
    head_ = first->next;
    if (head_ == nullptr) tail_ = &head_;
  }

  Link* head_ = nullptr;
  Link** tail_ = &head_;
  detail::Pool pool_;
};

}  // namespace tick
