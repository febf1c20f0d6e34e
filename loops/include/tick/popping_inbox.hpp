// Turns a container that one thread may push to while another pops into a TaskInbox.
#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include <tick/function.hpp>
#include <tick/inbox.hpp>

namespace tick {

/// pop() is only called when it holds a task.
template <class S>
concept InboxStore = requires(S& store, Task task) {
  store.push(std::move(task));
  { store.pop() } -> std::same_as<Task>;
};

/// Keeps whatever memory the container keeps, until its Remote is gone.
template <InboxStore Store>
class PoppingInbox : public Store {
 public:
  using Store::Store;

  /// A container cannot be re-entered, so no constructor of the user's may run inside it.
  template <Callback F>
  void push(F&& task) {
    if constexpr (detail::InertTask<F>) {
      Store::push(Task(std::forward<F>(task)));
    } else {
      push(detail::box(std::forward<F>(task)));
    }
  }
  void run_front() { this->pop()(); }
  void drop_front() { this->pop(); }
  std::size_t spare_bytes() const noexcept { return 0; }
  void trim() noexcept {}
};

}  // namespace tick
