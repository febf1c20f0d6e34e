#include <tick/detail/core/callback_set.hpp>

namespace tick::detail {

void CallbackSet::add(std::uint64_t id, Task callback) {
  callbacks_.emplace(id, std::make_shared<Task>(std::move(callback)));
}

// The callback's destructor may use the set, so it runs after the node has left.
void CallbackSet::remove(std::uint64_t id) noexcept { callbacks_.extract(id); }

void CallbackSet::call(std::uint64_t id) {
  const auto found = callbacks_.find(id);
  if (found == callbacks_.end()) return;
  const std::shared_ptr<Task> callback = found->second;
  (*callback)();
}

std::uint64_t CallbackSet::after(std::uint64_t id) const noexcept {
  const auto found = callbacks_.upper_bound(id);
  return found != callbacks_.end() ? found->first : 0;
}

bool CallbackSet::drop_all() noexcept { return !std::exchange(callbacks_, {}).empty(); }

}  // namespace tick::detail
