// A FIFO of linked nodes, each holding its own closure.
// It pays a dependent load per task that RingQueue does not; in return a caller can own the node,
// and then pushing cannot fail.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <tick/detail/paced_queue.hpp>
#include <tick/detail/pool.hpp>
#include <tick/task_queue.hpp>

namespace tick {
namespace detail {

template <Pace P>
class NodeList : Pinned {
 public:
  NodeList() = default;
  explicit NodeList(P pace) : pace_(pace) {}
  ~NodeList() {
    while (!empty()) drop_front();
  }

  template <Callback F>
  [[gnu::always_inline]] void push(F&& task) {
    append(pool_.create<PooledNode<std::decay_t<F>>>(std::in_place, std::forward<F>(task)));
  }

  std::size_t run(std::size_t limit) {
    std::size_t ran = 0;
    while (ran < limit && !empty()) ran += run_some(limit - ran);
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

 protected:
  struct Link;

  struct Kind {
    /// Runs this node and those after it; returns what is left of the budget.
    std::size_t (*run)(NodeList&, Link*, std::size_t budget);
    void (*drop)(Link*);
  };

  struct Link {
    const Kind* kind;
    Link* next = nullptr;
  };

  [[gnu::always_inline]] std::size_t run_some(std::size_t limit) {
    const std::size_t budget = std::min(limit, longest_chain);
    return budget - head_->kind->run(*this, head_, budget);
  }

  template <std::invocable F>
  struct PooledNode : Link {
    template <Callback From>
    PooledNode(std::in_place_t /*tag*/, From&& from)
        : Link{&kind_of<call, drop>}, task(std::forward<From>(from)) {}
    static void drop(Link* link) { Pool::destroy(static_cast<PooledNode*>(link)); }
    static void call(Link* link) {
      const AtExit destroy([link] { drop(link); });
      static_cast<void>(static_cast<PooledNode*>(link)->task());
    }
    F task;
  };

  template <void (*Call)(Link*), void (*Drop)(Link*)>
  [[gnu::aligned(64)]] static std::size_t run_from(NodeList& queue, Link* link,
                                                   std::size_t budget) {
    queue.unlink(link);
    usually(queue.pace_.admits()) ? Call(link) : Drop(link);
    Link* next = queue.head_;
    if (rarely(--budget == 0) || rarely(next == nullptr) || !queue.pace_.goes_on()) return budget;
    return next->kind->run(queue, next, budget);
  }

  template <void (*Call)(Link*), void (*Drop)(Link*)>
  static constexpr Kind kind_of{&run_from<Call, Drop>, Drop};

  void append(Link* link) noexcept { *std::exchange(tail_, &link->next) = link; }

 private:
  void unlink(Link* first) noexcept {
    head_ = first->next;
    if (head_ == nullptr) tail_ = &head_;
  }

  Link* head_ = nullptr;
  Link** tail_ = &head_;
  [[no_unique_address]] P pace_;
  Pool pool_;
};

}  // namespace detail

/// Threads: one. Errors: as TaskQueue says.
class IntrusiveQueue : public detail::NodeList<detail::FullSpeed> {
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

  using NodeList::push;

  /// Does nothing if the node is queued already.
  template <std::invocable F>
  void push(Node<F>& node) noexcept {
    if (node.queued()) return;
    Link* link = &node;
    *link = {&kind_of<Node<F>::call, Node<F>::drop>};
    append(link);
  }
};

template <detail::Pace P>
class detail::PacedQueue<IntrusiveQueue, P> : public NodeList<P> {
 public:
  using NodeList<P>::NodeList, NodeList<P>::run_some;
  template <Callback F>
  static constexpr bool is_placed_first = false;
};

}  // namespace tick
