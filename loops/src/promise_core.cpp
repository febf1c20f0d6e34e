#include <tick/detail/promise/core.hpp>

#include <cstdio>
#include <cstdlib>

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

void PromiseCore::abort_on_wrong_thread() noexcept {
  std::fputs("tick: a loop was used from the wrong thread; post to it through a Remote\n", stderr);
  std::abort();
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
