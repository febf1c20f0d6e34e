// Runs a combinator. Each input reports to the tally from a job. Once the result is settled, the
// tally leaves the inputs that are still pending and frees itself.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include <tick/detail/promise/combinators.hpp>

namespace tick::detail {

template <Combinator C>
class Tally : Pinned {
  using Result = Promise<typename C::Result>;

 public:
  Tally(PromiseCore& core, std::size_t inputs)
      : result_(core), combinator_(inputs), waiting_(inputs) {}
  ~Tally() {
    if (others_ != nullptr) Pool::free(others_);
  }

  template <PromiseValue T>
  static Result over(PromiseCore& core, const std::vector<Promise<T>>& inputs) {
    if (inputs.size() > UINT32_MAX) throw std::length_error("tick: too many promises to combine");
    return start(core, inputs.size(),
                 [first = inputs.data()](std::size_t at) { return &Access::state(first[at]); });
  }

  template <PromiseValue... Ts>
  static Result over(PromiseCore& core, const Promise<Ts>&... inputs) {
    const std::array states{&Access::state(inputs)...};
    return start(core, states.size(), [&](std::size_t at) { return states[at]; });
  }

 private:
  /// An input's job. Its `refs` is the input's index.
  struct Reporter : Entrant {
    explicit Reporter(Tally& owner) noexcept : Entrant(&reporting), tally(owner) {}
    Tally& tally;
  };

  static Result start(PromiseCore& core, std::size_t inputs, auto input_at) {
    Tally& tally = *core.helpers.create<Tally>(core, inputs);
    const AtExit leave([&] { tally.release(); });
    try {
      tally.take(core, inputs, input_at);
    } catch (...) {  // Nobody gets the result, so nobody could handle its rejection.
      tally.result_ = {};
      tally.withdraw();
      throw;
    }
    return tally.result_.promise();
  }

  // The jobs of inputs that have settled already would run back to back with no user code between.
  // So one holds the result back for all that have plain values, and none follows a decisive one.
  void take(PromiseCore& core, std::size_t inputs, auto input_at) {
    bool has_job = false;
    bool decided = false;
    for (std::size_t index = 0; index < inputs; ++index) {
      State& input = *input_at(index);
      require_same_loop(core, input);
      input.flags |= State::handled;
      if (decided || input.status == PromiseStatus::abandoned) continue;
      if (input.status != PromiseStatus::pending) {
        decided = C::decisive(input.status);
        if (std::exchange(has_job, true) && C::has_plain_inputs && !decided) {
          combinator_.record(input, index, result_);
          --waiting_;
          continue;
        }
      }
      Reporter& reporter = jobs_ == 1 ? first_ : add_reporter(core, inputs - index);
      reporter.refs = static_cast<std::uint32_t>(index);
      reporter.enter(core, input);
      ++jobs_;
    }
    if (inputs == 0) combinator_.finish(result_);
  }

  Reporter& add_reporter(PromiseCore& core, std::size_t most) {
    if (rarely(others_ == nullptr)) {
      void* memory = core.helpers.allocate(most * sizeof(Reporter), alignof(Reporter));
      others_ = static_cast<Reporter*>(memory);
    }
    return *::new (others_ + other_count_++) Reporter(*this);
  }

  static void run(PromiseCore& /*core*/, State& job) {
    Tally& tally = static_cast<Reporter&>(job).tally;
    State& input = *std::exchange(job.source, nullptr);
    if (usually(input.status != PromiseStatus::abandoned) && !tally.is_settled_) {
      tally.report(input, job.refs);
    }
    PromiseCore::release(input);
    tally.release();
  }

  static constexpr StateKind reporting{&run, nullptr};

  [[gnu::always_inline]] void report(State& input, std::size_t index) noexcept {
    try {
      combinator_.record(input, index, result_);
      if (usually(!C::decisive(input.status))) {
        if (usually(--waiting_ != 0)) return;
        combinator_.finish(result_);
      }
    } catch (...) {
      result_.reject(std::current_exception());
    }
    withdraw();
  }

  [[gnu::noinline]] void withdraw() noexcept {
    is_settled_ = true;
    if (waiting_ == 0) return;
    jobs_ -= static_cast<std::size_t>(first_.withdraw());
    for (Reporter& reporter : std::span(others_, other_count_)) {
      jobs_ -= static_cast<std::size_t>(reporter.withdraw());
    }
  }

  void release() noexcept {
    if (rarely(--jobs_ == 0)) Pool::destroy(this);
  }

  Resolver<typename C::Result> result_;
  [[no_unique_address]] C combinator_;
  std::size_t waiting_;   // The inputs not yet recorded.
  std::size_t jobs_ = 1;  // Those that are waiting or queued, and the call that starts them.
  bool is_settled_ = false;
  Reporter first_{*this};
  Reporter* others_ = nullptr;
  std::size_t other_count_ = 0;
};

}  // namespace tick::detail
