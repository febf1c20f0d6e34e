// all, race, any and all_settled. Each input reports to a shared tally from a job.
// The jobs of inputs that have settled already would run back to back with no user code between, so
// one job does the work of all of those.
#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include <tick/resolver.hpp>

namespace tick {

/// One outcome from all_settled: `value` if it was fulfilled, else `error`.
template <PromiseValue T>
struct Settled {
  using value_type = ValueOf<T>;
  std::optional<value_type> value;
  std::exception_ptr error;
};

/// What `any` rejects with when no input is fulfilled.
class AggregateError : public std::runtime_error {
 public:
  explicit AggregateError(std::vector<std::exception_ptr> errors)
      : std::runtime_error("all promises were rejected"), errors_(std::move(errors)) {}
  const std::vector<std::exception_ptr>& errors() const noexcept { return errors_; }

 private:
  std::vector<std::exception_ptr> errors_;
};

namespace detail {

/// Says what one input's outcome does to the entries and the result, and what the last one does.
template <class C>
concept Combinator = requires(Valued<typename C::Input>& input,
                              std::vector<typename C::Entry>& entries,
                              const Resolver<typename C::Result>& result) {
  C::record(input, entries[0], result);
  C::finish(entries, result);
  // An input with this outcome settles the result by itself.
  { C::decisive } -> std::convertible_to<bool (*)(PromiseStatus)>;
};

template <PromiseValue T, PromiseValue As>
struct All {
  using Input = T;
  using Result =
      std::conditional_t<std::is_void_v<As> && !std::is_void_v<T>, std::vector<ValueOf<T>>, As>;
  // Plain values wait in the very vector that becomes the result.
  static constexpr bool in_place = std::is_trivial_v<ValueOf<T>> && !std::same_as<T, bool>;
  using Entry = std::conditional_t<in_place, ValueOf<T>, std::optional<ValueOf<T>>>;

  static bool decisive(PromiseStatus input) { return input == PromiseStatus::rejected; }

  static void record(Valued<T>& input, Entry& entry, const Resolver<Result>& result) {
    if (input.status == PromiseStatus::rejected) return result.reject(input.error);
    if constexpr (in_place) {
      entry = input.take();
    } else {
      entry.emplace(input.take());
    }
  }

  static void finish(std::vector<Entry>& entries, const Resolver<Result>& result) {
    if constexpr (std::is_void_v<T>) {
      result.resolve();
    } else if constexpr (in_place) {
      result.resolve(Result(std::move(entries)));
    } else {
      std::vector<T> values;
      values.reserve(entries.size());
      for (Entry& entry : entries) values.push_back(std::move(*entry));
      result.resolve(Result(std::move(values)));
    }
  }
};

template <PromiseValue T, PromiseValue As>
struct AllSettled {
  using Input = T;
  using Entry = Settled<T>;
  using Result = std::conditional_t<std::is_void_v<As>, std::vector<Entry>, As>;

  static bool decisive(PromiseStatus /*input*/) { return false; }

  static void record(Valued<T>& input, Entry& entry, const Resolver<Result>& /*result*/) {
    if (input.status == PromiseStatus::rejected) {
      entry.error = input.error;
    } else {
      entry.value.emplace(input.take());
    }
  }

  static void finish(std::vector<Entry>& entries, const Resolver<Result>& result) {
    result.resolve(Result(std::move(entries)));
  }
};

template <PromiseValue T>
struct Any {
  using Input = T;
  using Entry = std::exception_ptr;
  using Result = T;

  static bool decisive(PromiseStatus input) { return input == PromiseStatus::fulfilled; }

  static void record(Valued<T>& input, Entry& entry, const Resolver<T>& result) {
    if (input.status == PromiseStatus::fulfilled) return result.resolve(input.take());
    entry = input.error;
  }

  static void finish(std::vector<Entry>& entries, const Resolver<T>& result) {
    result.reject(AggregateError(std::move(entries)));
  }
};

template <PromiseValue T>
struct Race {
  using Input = T;
  using Entry = Unit;
  using Result = T;

  static bool decisive(PromiseStatus /*input*/) { return true; }

  static void record(Valued<T>& input, Entry& /*entry*/, const Resolver<T>& result) {
    if (input.status == PromiseStatus::fulfilled) return result.resolve(input.take());
    result.reject(input.error);
  }

  static void finish(std::vector<Entry>& /*entries*/, const Resolver<T>& /*result*/) {}
};

/// A share in one combinator's tally, and the step that reports to it.
template <Combinator C>
class Tally {
  using Input = typename C::Input;

 public:
  struct Now {};

  Tally(PromiseCore& core, std::size_t inputs)
      : shared_(core.helpers.create<Shared>(core, inputs)) {}
  Tally(const Tally& other, std::size_t index) noexcept : shared_(other.shared_), index_(index) {
    ++shared_->shares;
  }
  Tally(const Tally&) = delete;
  ~Tally() {
    if (--shared_->shares == 0) Pool::destroy(shared_);
  }

  void add_settled(const Promise<Input>& input, std::size_t index) {
    auto& state = static_cast<Valued<Input>&>(Access::state(input));
    // Nothing can tell when a plain value is copied, and the job still holds the result back.
    if (is_plain && !C::decisive(state.status)) {
      C::record(state, shared_->entries[index], shared_->result);
      --shared_->waiting;
      return;
    }
    auto& settled = shared_->settled;
    if (settled.empty()) {
      settled.reserve(C::decisive(input.status()) ? 1 : shared_->entries.size() - index);
    }
    settled.emplace_back(input, index);
  }

  /// The step for one input that was pending.
  PromiseStatus operator()(Valued<Input>& input, Valued<void>& /*unseen*/) {
    report(input, index_);
    return PromiseStatus::fulfilled;
  }

  /// The step for all that were given to add_settled().
  PromiseStatus operator()(Valued<Now>& /*trigger*/, Valued<void>& /*unseen*/) {
    for (const auto& [promise, index] : std::exchange(shared_->settled, {})) {
      report(static_cast<Valued<Input>&>(Access::state(promise)), index);
    }
    reject_on_throw([&] { count_down(); });
    return PromiseStatus::fulfilled;
  }

  void count_down() {
    if (--shared_->waiting == 0 && shared_->result.pending()) {
      C::finish(shared_->entries, shared_->result);
    }
  }

  void abandon() noexcept { shared_->result = {}; }
  Promise<typename C::Result> promise() const noexcept { return shared_->result.promise(); }

 private:
  static constexpr bool is_plain =
      std::is_trivially_copyable_v<ValueOf<Input>> && is_copyable<ValueOf<Input>>;

  struct Shared {
    Shared(PromiseCore& core, std::size_t inputs)
        : result(core), entries(inputs), waiting(inputs + 1) {}
    Resolver<typename C::Result> result;
    std::vector<typename C::Entry> entries;
    std::vector<std::pair<Promise<Input>, std::size_t>> settled;
    std::size_t waiting;  // The inputs, and the call that attaches to them or else its job.
    std::size_t shares = 1;
  };

  void report(Valued<Input>& input, std::size_t index) noexcept {
    reject_on_throw([&] {
      if (shared_->result.pending()) C::record(input, shared_->entries[index], shared_->result);
      count_down();
    });
  }

  template <std::invocable F>
  void reject_on_throw(F code) noexcept {
    try {
      code();
    } catch (...) {
      shared_->result.reject(std::current_exception());
    }
  }

  Shared* shared_;
  std::size_t index_ = 0;
};

template <Combinator C>
Promise<typename C::Result> combine(PromiseCore& core,
                                    const std::vector<Promise<typename C::Input>>& inputs) {
  Tally<C> tally(core, inputs.size());
  // After a throw nobody gets the result, so nobody could handle its rejection.
  bool returns = false;
  const AtExit abandon([&] {
    if (!returns) tally.abandon();
  });
  bool any_settled = false;
  bool decided = false;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    State& input = Access::state(inputs[index]);
    require_same_loop(core, input);
    if (input.status == PromiseStatus::pending) {
      react<void, Tally<C>>(inputs[index], tally, index);
    } else if (input.status != PromiseStatus::abandoned && !decided) {
      tally.add_settled(inputs[index], index);
      any_settled = true;
      decided = C::decisive(input.status);
    }
    input.flags |= State::handled;
  }
  if (any_settled) {
    react<void, Tally<C>>(to_promise(core, typename Tally<C>::Now{}), tally, 0U);
  } else {
    tally.count_down();
  }
  returns = true;
  return tally.promise();
}

}  // namespace detail
}  // namespace tick
