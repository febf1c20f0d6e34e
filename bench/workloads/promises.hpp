// Throughput of promises.
#pragma once

#include <cstdint>
#include <exception>
#include <stdexcept>
#include <utility>
#include <vector>

#include "workloads/subject.hpp"
#include "workloads/trial.hpp"

namespace tickbench {

/// Times `script(subject, check, count)` and the jobs that it queues, which report 0 to count - 1.
template <HasPromises S, class Script>
void time_promises(Trial& trial, Script script) {
  const std::uint32_t count = trial.size();
  SequenceCheck check;
  S subject;
  trial.time(count, [&] {
    script(subject, check, count);
    subject.run();
    return check.finish(count);
  });
}

template <HasPromises S>
void build_then_chain(S& subject, SequenceCheck& check, std::uint32_t count) {
  auto last = subject.loop().resolve(std::uint32_t{0});
  for (std::uint32_t link = 0; link < count; ++link) {
    last = last.then([&check](std::uint32_t id) {
      check.note(id);
      return id + 1;
    });
  }
}

template <HasPromises S>
void then_chain(Trial& trial) {
  time_promises<S>(trial, build_then_chain<S>);
}

template <HasPromises S>
void then_fanout(Trial& trial) {
  time_promises<S>(trial, [](S& subject, SequenceCheck& check, std::uint32_t count) {
    for (std::uint32_t id = 0; id < count; ++id) {
      subject.loop().resolve(id).then([&check](std::uint32_t value) { check.note(value); });
    }
  });
}

/// Every handler waits on one promise.
template <HasPromises S>
void promise_handlers(Trial& trial) {
  time_promises<S>(trial, [](S& subject, SequenceCheck& check, std::uint32_t count) {
    auto [promise, resolver] = subject.loop().template with_resolvers<std::uint32_t>();
    for (std::uint32_t id = 0; id < count; ++id) {
      promise.then([&check, id](std::uint32_t zero) { check.note(id + zero); });
    }
    resolver.resolve(std::uint32_t{0});
  });
}

/// Each rejection passes a link that has no handler for it, and is then caught.
template <HasPromises S>
void promise_reject(Trial& trial) {
  const auto error = std::make_exception_ptr(std::runtime_error("rejected on purpose"));
  time_promises<S>(trial, [&error](S& subject, SequenceCheck& check, std::uint32_t count) {
    for (std::uint32_t id = 0; id < count; ++id) {
      subject.loop()
          .template reject<std::uint32_t>(error)
          .then([](std::uint32_t) {})
          .catch_error([&check, id](const std::exception_ptr&) { check.note(id); });
    }
  });
}

/// Times making resolved promises and `combine(loop, inputs, check)`, which reports `notes`
/// numbers.
template <HasPromises S>
void time_combinator(Trial& trial, std::uint32_t notes, auto combine) {
  const std::uint32_t count = trial.size();
  SequenceCheck check;
  S subject;
  std::vector<decltype(subject.loop().resolve(count))> inputs;
  trial.time(count, [&] {
    for (std::uint32_t id = 0; id < count; ++id) inputs.push_back(subject.loop().resolve(id));
    combine(subject.loop(), inputs, check);
    inputs.clear();
    subject.run();
    return check.finish(notes);
  });
}

template <HasPromises S>
void promise_all(Trial& trial) {
  time_combinator<S>(trial, trial.size(), [](auto& loop, auto& inputs, SequenceCheck& check) {
    loop.all(inputs).then([&check](const auto& ids) {
      for (const std::uint32_t id : ids) check.note(id);
    });
  });
}

template <HasPromises S>
void promise_all_settled(Trial& trial) {
  time_combinator<S>(trial, trial.size(), [](auto& loop, auto& inputs, SequenceCheck& check) {
    loop.all_settled(inputs).then([&check](const auto& outcomes) {
      for (const auto& outcome : outcomes) check.note(outcome.value.value());
    });
  });
}

/// race or any, which the first promise must win.
template <HasPromises S, bool Race>
void promise_first(Trial& trial) {
  time_combinator<S>(trial, 1, [](auto& loop, auto& inputs, SequenceCheck& check) {
    auto first = Race ? loop.race(inputs) : loop.any(inputs);
    first.then([&check](std::uint32_t id) { check.note(id); });
  });
}

template <HasPromises S>
struct NestedCalls {
  using Loop = typename S::Loop;
  using Id = decltype(std::declval<Loop>().resolve(std::uint32_t{}));

  static Id inner(Loop& /*loop*/, std::uint32_t id) { co_return id; }
  static Id middle(Loop& loop, std::uint32_t id) { co_return co_await inner(loop, id); }
  static typename S::Coroutine outer(Loop& loop, SequenceCheck& check, std::uint32_t count) {
    for (std::uint32_t id = 0; id < count; ++id) check.note(co_await middle(loop, id));
  }
};

/// Awaits a coroutine that awaits another.
template <HasPromises S>
void await_nested(Trial& trial) {
  time_promises<S>(trial, [](S& subject, SequenceCheck& check, std::uint32_t count) {
    NestedCalls<S>::outer(subject.loop(), check, count);
  });
}

}  // namespace tickbench
