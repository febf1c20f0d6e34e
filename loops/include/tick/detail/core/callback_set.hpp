// Callbacks that stay registered until cleared, such as hooks. One may clear itself as it runs.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include <tick/detail/support.hpp>
#include <tick/function.hpp>

namespace tick::detail {

class CallbackSet {
 public:
  void add(std::uint64_t id, Task callback);
  void remove(std::uint64_t id) noexcept;
  /// Does nothing if there is no such callback.
  void call(std::uint64_t id);
  /// The lowest id above this one, or 0.
  std::uint64_t after(std::uint64_t id) const noexcept;
  bool contains(std::uint64_t id) const noexcept { return callbacks_.contains(id); }
  bool empty() const noexcept { return usually(callbacks_.empty()); }
  bool drop_all() noexcept;

 private:
  std::map<std::uint64_t, std::shared_ptr<Task>> callbacks_;
};

}  // namespace tick::detail
