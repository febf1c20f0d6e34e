// Runs a combinator. Each input reports to the tally from a job.
// The jobs of inputs that have settled already would run back to back with no user code between, so
// one job does the work of all of those. Once the result is settled, the tally leaves the inputs
// that are still pending and frees itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include <tick/detail/promise/combinators.hpp>
#include <tick/detail/promise/entrant.hpp>

namespace tick::detail {

template <Combinator C>
class Tally : Pinned {
  using Input = typename C::Input;

 public:
  Tally(PromiseCore& core, std::size_t inputs)
      : result_(core), entries_(inputs), waiting_(inputs + 1) {}
  ~Tally() {
    if (reporters_ != nullptr) Pool::free(reporters_);
  }

  static Promise<typename C::Result> start(PromiseCore& core,
                                           const std::vector<Promise<Input>>& inputs) {
    Tally& tally = *core.helpers.create<Tally>(core, inputs.size());
    const AtExit leave([&] { tally.release(); });
    try {
      tally.take(core, inputs);
    } catch (...) {  // Nobody gets the result, so nobody could handle its rejection.
      tally.result_ = {};
      tally.withdraw_if_settled();
      throw;
    }
    return tally.result_.promise();
  }

 private:
  /// The job of an input that was pending. Its `refs` is the input's index.
  struct Reporter : Entrant {
    Reporter(Tally& owner, State& input, std::size_t index) noexcept
        : Entrant(&reporting, input), tally(owner) {
      refs = static_cast<std::uint32_t>(index);
    }
    Tally& tally;
  };

  /// The job of all that had settled. It is its own source, so a dying loop marks it abandoned.
  struct SettledJob : State {
    explicit SettledJob(Tally& owner) noexcept : State(&reporting_settled, 0), tally(owner) {
      source = this;
    }
    Tally& tally;
  };

  static constexpr bool is_plain =
      std::is_trivially_copyable_v<ValueOf<Input>> && is_copyable<ValueOf<Input>>;

  void take(PromiseCore& core, const std::vector<Promise<Input>>& inputs) {
    if (inputs.size() > UINT32_MAX) throw std::length_error("tick: too many promises to combine");
    bool any_settled = false;
    bool decided = false;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      State& input = Access::state(inputs[index]);
      require_same_loop(core, input);
      if (decided || input.status == PromiseStatus::abandoned) {
        // It can change nothing.
      } else if (input.status == PromiseStatus::pending) {
        add_pending(core, input, index);
      } else {
        add_settled(inputs[index], index);
        any_settled = true;
        decided = C::decisive(input.status);
      }
      input.flags |= State::handled;
    }
    if (!any_settled) return count_down();
    core.jobs.append(for_settled_, for_settled_);
    ++jobs_;
  }

  void add_pending(PromiseCore& core, State& input, std::size_t index) {
    if (reporters_ == nullptr) {
      const std::size_t bytes = (entries_.size() - index) * sizeof(Reporter);
      reporters_ = static_cast<Reporter*>(core.helpers.allocate(bytes, alignof(Reporter)));
    }
    core.attach(input, *::new (reporters_ + reporter_count_++) Reporter(*this, input, index));
    ++jobs_;
  }

  void add_settled(const Promise<Input>& input, std::size_t index) {
    auto& state = static_cast<Valued<Input>&>(Access::state(input));
    // Nothing can tell when a plain value is copied, and the job still holds the result back.
    if (is_plain && !C::decisive(state.status)) {
      C::record(state, entries_[index], result_);
      --waiting_;
      return;
    }
    if (settled_.empty()) settled_.reserve(C::decisive(state.status) ? 1 : entries_.size() - index);
    settled_.emplace_back(input, index);
  }

  static void run_reporter(PromiseCore& /*core*/, State& job) {
    Tally& tally = static_cast<Reporter&>(job).tally;
    State& input = *std::exchange(job.source, nullptr);
    if (usually(input.status != PromiseStatus::abandoned)) tally.report(input, job.refs);
    PromiseCore::release(input);
    tally.release();
  }

  static void run_settled(PromiseCore& /*core*/, State& job) {
    Tally& tally = static_cast<SettledJob&>(job).tally;
    if (job.status != PromiseStatus::abandoned) {
      for (const auto& [promise, index] : std::exchange(tally.settled_, {})) {
        tally.report(Access::state(promise), index);
      }
      tally.settle_with([&] { tally.count_down(); });
    }
    tally.release();
  }

  static constexpr StateKind reporting{&run_reporter, nullptr};
  static constexpr StateKind reporting_settled{&run_settled, nullptr};

  void report(State& input, std::size_t index) noexcept {
    settle_with([&] {
      C::record(static_cast<Valued<Input>&>(input), entries_[index], result_);
      count_down();
    });
  }

  void count_down() {
    if (--waiting_ == 0 && result_.pending()) C::finish(entries_, result_);
  }

  /// Runs code that may settle the result, unless it is settled. A throw rejects it.
  template <std::invocable F>
  void settle_with(F code) noexcept {
    if (!result_.pending()) return;
    try {
      code();
    } catch (...) {
      result_.reject(std::current_exception());
    }
    withdraw_if_settled();
  }

  void withdraw_if_settled() noexcept {
    if (usually(result_.pending()) || jobs_ == 1) return;
    for (Reporter& reporter : std::span(reporters_, reporter_count_)) {
      if (reporter.withdraw()) --jobs_;
    }
  }

  void release() noexcept {
    if (--jobs_ == 0) Pool::destroy(this);
  }

  Resolver<typename C::Result> result_;
  std::vector<typename C::Entry> entries_;
  std::vector<std::pair<Promise<Input>, std::size_t>> settled_;
  std::size_t waiting_;   // The inputs, and the call that attaches to them or else its job.
  std::size_t jobs_ = 1;  // Those that are waiting or queued, and the call.
  Reporter* reporters_ = nullptr;
  std::size_t reporter_count_ = 0;
  SettledJob for_settled_{*this};
};

}  // namespace tick::detail
