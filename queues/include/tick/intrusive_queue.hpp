// A FIFO of linked nodes, each holding its own closure.
// It pays a dependent load per task that RingQueue does not; in return a caller can own the node,
// and then pushing cannot fail.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include <tick/detail/chain.hpp>
#include <tick/detail/pool.hpp>
#include <tick/task_queue.hpp>

namespace tick {

/// Threads: one. Errors: as TaskQueue says.
class IntrusiveQueue : detail::Pinned {
  struct Link;

  struct Kind {
    /// Runs this node and those after it; returns what is left of the budget.
    std::ptrdiff_t (*run)(IntrusiveQueue&, Link*, std::ptrdiff_t budget);
    void (*drop)(Link*);
  };

  struct Link {
    const Kind* kind = nullptr;
    Link* next = nullptr;
  };

  struct Claimed {};

 public:
  /// A task that its caller owns. It may be queued again once it has begun to run.
  /// Errors: destroying it while it is queued aborts.
  template <std::invocable F>
  class Node : Link, detail::Pinned {
   public:
    /// The node's stay in a queue, as a task. This queue links the node; any other holds the claim.
    class Claim : Claimed {
     public:
      Claim(Claim&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
      ~Claim() {
        if (node_ != nullptr) drop(node_);
      }
      void operator()() { call(std::exchange(node_, nullptr)); }

     private:
      friend Node;
      friend IntrusiveQueue;
      explicit Claim(Node* node) noexcept : node_(node) { node->kind = &claimed; }
      Node* node_;
    };

    explicit Node(F task) : task_(std::move(task)) {}
    ~Node() {
      if (!queued()) return;
      std::fputs("tick: a node was destroyed while queued; it must outlive its queue or loop\n",
                 stderr);
      std::abort();
    }

    bool queued() const noexcept { return this->kind != nullptr; }
    /// The node must not be queued.
    Claim claim() noexcept { return Claim(this); }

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

  template <Callback F, Pace P = detail::FullSpeed>
  [[gnu::always_inline]] void push(F&& task, const P& /*pace*/ = {}) {
    if constexpr (std::is_base_of_v<Claimed, F>) {
      append<P>(std::exchange(task.node_, nullptr));
    } else {
      append<P>(pool_.create<PooledNode<std::decay_t<F>>>(std::in_place, std::forward<F>(task)));
    }
  }

  /// Does nothing if the node is queued already.
  template <std::invocable F>
  void push(Node<F>& node) noexcept {
    if (!node.queued()) push(node.claim());
  }

  [[gnu::always_inline]] std::size_t run(std::size_t limit) {
    return chain_.run(*this, limit, [this](std::ptrdiff_t budget) { return start(budget); });
  }

  template <Pace P>
  [[gnu::always_inline]] void run(std::size_t limit, P& pace) {
    chain_.begin(pace);
    start(static_cast<std::ptrdiff_t>(limit));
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
  template <std::invocable F>
  struct PooledNode : Link {
    template <Callback From>
    PooledNode(std::in_place_t /*tag*/, From&& from) : task(std::forward<From>(from)) {}
    static void drop(Link* link) { detail::Pool::destroy(static_cast<PooledNode*>(link)); }
    static void call(Link* link) {
      const detail::AtExit destroy([link] { drop(link); });
      static_cast<void>(static_cast<PooledNode*>(link)->task());
    }
    F task;
  };

  template <void (*Call)(Link*), void (*Drop)(Link*), Pace P>
  [[gnu::aligned(64)]] static std::ptrdiff_t run_from(IntrusiveQueue& queue, Link* link,
                                                      std::ptrdiff_t budget) {
    using detail::rarely;
    queue.unlink(link);
    queue.chain_.admits<P>() ? Call(link) : Drop(link);
    Link* next = queue.head_;
    if (rarely(--budget == 0) || !queue.chain_.goes_on<P>(next == nullptr)) {
      return budget;
    }
    return next->kind->run(queue, next, budget);
  }

  template <void (*Call)(Link*), void (*Drop)(Link*), Pace P>
  static constexpr Kind kind_of{&run_from<Call, Drop, P>, Drop};
  static constexpr Kind claimed{};

  template <Pace P, class AnyNode>
  [[gnu::always_inline]] void append(AnyNode* node) noexcept {
    Link* link = node;
    *link = {&kind_of<AnyNode::call, AnyNode::drop, P>};
    *std::exchange(tail_, &link->next) = link;
  }

  [[gnu::always_inline]] std::ptrdiff_t start(std::ptrdiff_t budget) {
    return head_->kind->run(*this, head_, budget);
  }

  void unlink(Link* first) noexcept {
    head_ = first->next;
    if (head_ == nullptr) tail_ = &head_;
  }

  Link* head_ = nullptr;
  Link** tail_ = &head_;
  detail::Chain chain_;
  detail::Pool pool_;
};

}  // namespace tick
