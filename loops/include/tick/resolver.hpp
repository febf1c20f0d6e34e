// The handle that settles a promise from outside.
#pragma once

#include <concepts>
#include <cstdint>
#include <exception>
#include <utility>

#include <tick/promise.hpp>

namespace tick {

/// Copies share one promise, and only the first resolve or reject among them counts. If the last
/// copy goes unused, the promise is abandoned and whatever waits for it is freed.
///
/// Threads: the loop's. Errors: none; it does nothing once the loop is gone.
template <PromiseValue T>
class Resolver {
 public:
  Resolver() = default;
  explicit Resolver(detail::PromiseCore& core) : state_(core.create<Resolvable>()) {}
  Resolver(const Resolver& other) noexcept : state_(other.state_) {
    if (state_ != nullptr) ++state_->resolvers;
  }
  Resolver(Resolver&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  Resolver& operator=(Resolver other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~Resolver() {
    if (state_ == nullptr || --state_->resolvers != 0) return;
    settle([] { return PromiseStatus::abandoned; });
    detail::PromiseCore::release(*state_);
  }

  /// Takes a value, a promise to adopt, or a Resolution.
  template <detail::Resolves<T> R = ValueOf<T>>
  void resolve(R&& result) const noexcept {
    settle([&] { return detail::store<T>(*state_, std::forward<R>(result)); });
  }

  void resolve() const noexcept requires std::is_void_v<T> { resolve(Unit{}); }

  void reject(std::exception_ptr error) const noexcept {
    settle([&] { return detail::store_error(*state_, std::move(error)); });
  }

  template <std::derived_from<std::exception> Error>
  void reject(Error error) const noexcept {
    reject(std::make_exception_ptr(std::move(error)));
  }

  Promise<T> promise() const noexcept {
    return state_ != nullptr ? detail::share<T>(*state_) : Promise<T>();
  }

  /// Whether resolve or reject would still count.
  bool pending() const noexcept {
    return state_ != nullptr && state_->status == PromiseStatus::pending &&
           (state_->flags & detail::State::resolved) == 0;
  }

 private:
  struct Resolvable : detail::Valued<T> {
    Resolvable() : detail::Valued<T>(1) {}
    std::uint32_t resolvers = 1;  // Together they hold one reference.
  };

  template <std::invocable Produce>
  void settle(Produce produce) const noexcept {
    if (!pending()) return;
    Resolvable& state = *state_;
    detail::PromiseCore::of(state).check_thread();
    state.flags |= detail::State::resolved;
    ++state.refs;
    detail::PromiseCore::of(state).conclude(state, detail::outcome_of(state, produce));
  }

  Resolvable* state_ = nullptr;
};

template <PromiseValue T>
struct PromiseAndResolver {
  Promise<T> promise;
  Resolver<T> resolver;
};

}  // namespace tick
