// The members of every loop that make promises: JavaScript's `Promise.*` functions.
#pragma once

#include <concepts>
#include <exception>
#include <utility>
#include <vector>

#include <tick/detail/promise/tally.hpp>
#include <tick/resolver.hpp>

namespace tick {

class PromiseFactory : detail::Pinned {
 public:
  /// Takes a value, a promise (returned as it is) or a Resolution.
  template <class R>
  requires std::constructible_from<std::decay_t<R>, R>
  [[gnu::always_inline]] detail::PromiseFor<R> resolve(R&& result, TICK_CO_AWAIT_TRAP(R)) {
    return detail::to_promise(promises(), std::forward<R>(result));
  }

  Promise<void> resolve() {
    return detail::make_resolved<void>(promises(), [](auto& state) { return state.store_value(); });
  }

  template <PromiseValue T = void>
  Promise<T> reject(std::exception_ptr error) {
    return detail::make_resolved<T>(
        promises(), [&](auto& state) { return detail::store_error(state, std::move(error)); });
  }

  template <PromiseValue T = void, std::derived_from<std::exception> Error>
  Promise<T> reject(Error error, TICK_CO_AWAIT_TRAP(Error)) {
    return reject<T>(std::make_exception_ptr(std::move(error)));
  }

  template <PromiseValue T = void>
  PromiseAndResolver<T> with_resolvers() {
    Resolver<T> resolver(promises());
    return {resolver.promise(), std::move(resolver)};
  }

  /// `new Promise(executor)`: calls it at once with a Resolver. A throw rejects the promise.
  template <PromiseValue T = void, std::invocable<Resolver<T>> Executor>
  detail::PromiseFrom<T, Executor> promise(Executor&& executor, TICK_CO_AWAIT_TRAP(Executor)) {
    const Resolver<T> resolver(promises());
    try {
      executor(Resolver<T>(resolver));
    } catch (...) {
      resolver.reject(std::current_exception());
    }
    return resolver.promise();
  }

  /// Gives a Promise<std::vector<T>>, or a Promise<void> for void inputs. `all<As>` converts the
  /// vector to an `As` without the extra job that a `then` would take.
  template <PromiseValue As = void, PromiseValue T>
  auto all(const std::vector<Promise<T>>& inputs) {
    return detail::Tally<detail::All<T, As>>::over(promises(), inputs);
  }

  template <PromiseValue T>
  Promise<T> race(const std::vector<Promise<T>>& inputs) {
    return detail::Tally<detail::Race<T>>::over(promises(), inputs);
  }

  template <PromiseValue T>
  Promise<T> any(const std::vector<Promise<T>>& inputs) {
    return detail::Tally<detail::Any<T>>::over(promises(), inputs);
  }

  /// Gives a Promise<std::vector<Settled<T>>>, or converts as `all` does.
  template <PromiseValue As = void, PromiseValue T>
  auto all_settled(const std::vector<Promise<T>>& inputs) {
    return detail::Tally<detail::AllSettled<T, As>>::over(promises(), inputs);
  }

  /// Gives a std::tuple, with a Unit for each Promise<void>.
  template <PromiseValue First, PromiseValue... Rest>
  auto all(const Promise<First>& first, const Promise<Rest>&... rest) {
    return detail::Tally<detail::AllAsTuple<true, First, Rest...>>::over(promises(), first,
                                                                         rest...);
  }

  template <PromiseValue First, PromiseValue... Rest>
  auto all_settled(const Promise<First>& first, const Promise<Rest>&... rest) {
    return detail::Tally<detail::AllAsTuple<false, First, Rest...>>::over(promises(), first,
                                                                          rest...);
  }

  template <PromiseValue T, std::same_as<T>... Same>
  Promise<T> race(const Promise<T>& first, const Promise<Same>&... rest) {
    return detail::Tally<detail::Race<T>>::over(promises(), first, rest...);
  }

  template <PromiseValue T, std::same_as<T>... Same>
  Promise<T> any(const Promise<T>& first, const Promise<Same>&... rest) {
    return detail::Tally<detail::Any<T>>::over(promises(), first, rest...);
  }

  /// Visits the queued promise jobs in order, each as the promise that it works for.
  template <std::invocable<PromiseId> Visitor>
  void for_each_pending_job(Visitor visit) const {
    for (auto* job = promises_->jobs.first(); job != nullptr; job = job->next) visit(job);
  }

 protected:
  PromiseFactory() = default;
  ~PromiseFactory() { promises_->orphan(); }

  detail::PromiseCore& promises() const noexcept {
    promises_->check_thread();
    return *promises_;
  }

 private:
  detail::PromiseCore* const promises_ = new detail::PromiseCore;
};

}  // namespace tick
