#include <tick/detail/promise_core.hpp>

namespace tick::detail {

// A value may own another promise, and that one a third, so the dead wait in a list.
void PromiseCore::destroy(State& state) noexcept {
  PromiseCore& core = of(state);
  core.dead_.append(state, state);
  if (std::exchange(core.destroying_, true)) return;
  for (bool more = true; more;) {
    State& dead = core.dead_.pop();
    if ((dead.flags & State::has_error) != 0) {
      dead.error.~exception_ptr();
    } else {
      dead.kind->destroy_value(dead);
    }
    more = core.destroying_ = core.dead_.first() != nullptr;
    free(&dead);  // May delete an orphaned core.
  }
}

std::exception_ptr PromiseCore::pop_rejection() noexcept {
  State& state = unlist_rejection();
  std::exception_ptr error = (state.flags & State::handled) == 0 ? state.error : nullptr;
  release(state);
  return error;
}

bool PromiseCore::abandon_all() noexcept {
  bool found = !idle();
  for_each([&](void* memory) {
    State& state = *static_cast<State*>(memory);
    if (state.status == PromiseStatus::abandoned && state.last_reaction == nullptr) return;
    found = true;
    ++state.refs;
    conclude(state, PromiseStatus::abandoned);
  });
  while (jobs.first() != nullptr) {
    State& job = jobs.pop();
    job.source->status = PromiseStatus::abandoned;  // A destructor may have made it just now.
    job.kind->run(*this, job);
  }
  while (rejections.first() != nullptr) release(rejections.pop());
  return found;
}

void PromiseCore::orphan() noexcept {
  helpers.trim();
  trim();
  when_unused([](Pool& pool) { delete static_cast<PromiseCore*>(&pool); });
}

}  // namespace tick::detail
