// A real timer order behind virtual calls, so that a loop is not compiled again for each.
#pragma once

#include <cstddef>
#include <memory>

#include <tick/timer_order.hpp>

namespace tickbench::trace {

class AnyTimerOrder {
  using Heads = const tick::detail::TimerSlots&;
  using List = tick::detail::SlotIndex;

 public:
  /// For the loops that this thread makes from now on, since a loop gives its order no arguments.
  template <tick::TimerOrder Order>
  static void choose() {
    make = []() -> std::unique_ptr<Calls> { return std::make_unique<Real<Order>>(); };
  }

  void reserve(Heads heads, std::size_t lists) { real_->reserve(heads, lists); }
  void add(Heads heads, List list, bool wanted) { real_->add(heads, list, wanted); }
  void remove(Heads heads, List list, bool wanted) { real_->remove(heads, list, wanted); }
  void move(Heads heads, List list) { real_->move(heads, list); }
  void forget_dropped(Heads heads) { real_->forget_dropped(heads); }
  List first(Heads heads) { return real_->first(heads); }

 private:
  struct Calls {
    virtual ~Calls() = default;
    virtual void reserve(Heads heads, std::size_t lists) = 0;
    virtual void add(Heads heads, List list, bool wanted) = 0;
    virtual void remove(Heads heads, List list, bool wanted) = 0;
    virtual void move(Heads heads, List list) = 0;
    virtual void forget_dropped(Heads heads) = 0;
    virtual List first(Heads heads) = 0;
  };

  template <tick::TimerOrder Order>
  struct Real final : Calls {
    void reserve(Heads heads, std::size_t lists) override { order.reserve(heads, lists); }
    void add(Heads heads, List list, bool wanted) override { order.add(heads, list, wanted); }
    void remove(Heads heads, List list, bool wanted) override { order.remove(heads, list, wanted); }
    void move(Heads heads, List list) override { order.move(heads, list); }
    void forget_dropped(Heads heads) override { order.forget_dropped(heads); }
    List first(Heads heads) override { return order.first(heads); }

    Order order;
  };

  static inline thread_local std::unique_ptr<Calls> (*make)() = nullptr;
  std::unique_ptr<Calls> real_ = make();
};

}  // namespace tickbench::trace
