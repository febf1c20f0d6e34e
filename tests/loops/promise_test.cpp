// Promises/A+ clause by clause, then what C++ and ECMAScript add. Left out are the clauses that the
// type system settles: 2.2.1 (handlers that are not functions), 2.2.5 (`this`) and 2.3.3
// (thenables).
#include <memory>
#include <vector>

#include <tick/testing/loop_fixture.hpp>

#include "support/every_loop.hpp"
#include "support/system.hpp"

namespace tick::testing {
namespace {

using Box = std::unique_ptr<int>;

class Promises : public LoopTest {
 protected:
  Promises() { note_errors(); }

  void note_outcome(const Promise<int>& observed) { observed.then(note_value(), note_error()); }

  Resolver<int> resolver = common.with_resolvers<int>().resolver;
  Promise<int> promise = resolver.promise();
};
TICK_RUN_ON(, Promises, virtual_time_loops());

TEST_P(Promises, Clause2_1_2FulfilledNeverChanges) {
  EXPECT_EQ(promise.status(), PromiseStatus::pending);
  resolver.resolve(1);
  resolver.reject(Boom());
  resolver.resolve(2);
  EXPECT_EQ(promise.status(), PromiseStatus::fulfilled);
  note_outcome(promise);
  EXPECT_EQ(run(), "1");
}

TEST_P(Promises, Clause2_1_3RejectedNeverChanges) {
  resolver.reject(Boom("first"));
  resolver.resolve(1);
  resolver.reject(Boom("second"));
  EXPECT_EQ(promise.status(), PromiseStatus::rejected);
  note_outcome(promise);
  EXPECT_EQ(run(), "first");
}

TEST_P(Promises, Clause2_2_2ValueHandlerRunsOnceAndNotBefore) {
  note_outcome(promise);
  EXPECT_EQ(run(), "");
  resolver.resolve(1);
  EXPECT_EQ(run(), "1");
  resolver.resolve(1);
  EXPECT_EQ(run(), "");
}

TEST_P(Promises, Clause2_2_3ErrorHandlerRunsOnceAndNotBefore) {
  note_outcome(promise);
  EXPECT_EQ(run(), "");
  resolver.reject(Boom());
  EXPECT_EQ(run(), "boom");
  resolver.reject(Boom());
  EXPECT_EQ(run(), "");
}

TEST_P(Promises, Clause2_2_4HandlersWaitForAnEmptyStack) {
  promise.then([&] {
    promise.then(note("inner"));
    write("outer");
  });
  resolver.resolve(1);
  write("main");
  EXPECT_EQ(run(), "main outer inner");
}

TEST_P(Promises, Clause2_2_6HandlersRunInOrderEvenIfOneThrows) {
  for (const bool fulfil : {true, false}) {
    const Promise<int> source = fulfil ? common.resolve(1) : common.reject<int>(Boom("1"));
    note_outcome(source);
    source.then([] { throw Boom(); }, [] { throw Boom(); }).catch_error([] {});
    source.then(note("second"), note("second"));
    note_outcome(source);
    EXPECT_EQ(run(), "1 second 1");
  }
}

TEST_P(Promises, Clause2_2_7_1ReturnedValueResolvesTheNextPromise) {
  note_outcome(common.resolve(1).then([](int value) { return value + 1; }));
  note_outcome(common.reject<int>(Boom()).catch_error([] { return 3; }));
  EXPECT_EQ(run(), "2 3");
}

TEST_P(Promises, Clause2_2_7_2ThrowRejectsTheNextPromiseAndSkipsTheSiblingHandler) {
  note_outcome(common.resolve().then([]() -> int { throw Boom("a"); }, [] { return 0; }));
  note_outcome(common.reject<int>(Boom()).catch_error([]() -> int { throw Boom("b"); }));
  EXPECT_EQ(run(), "a b");
}

TEST_P(Promises, Clause2_2_7_3And4OutcomePassesAMissingHandler) {
  note_outcome(common.resolve(1).catch_error([] { return 0; }));
  const auto error = std::make_exception_ptr(Boom());
  common.reject(error).then([] {}).catch_error(
      [&](const std::exception_ptr& passed) { write(passed == error ? "same" : "other"); });
  EXPECT_EQ(run(), "1 same");
}

TEST_P(Promises, Clause2_3_1ResolvingWithItselfIsATypeError) {
  Promise<int> derived;
  derived = common.resolve().then([&] { return derived; });
  resolver.resolve(promise);
  for (const Promise<int>& circular : {promise, derived}) {
    circular.catch_error([&](const std::exception_ptr& error) {
      EXPECT_THROW(std::rethrow_exception(error), TypeError);
      write("rejected");
    });
  }
  EXPECT_EQ(run(), "rejected rejected");
}

TEST_P(Promises, Clause2_3_2AdoptsAPendingPromiseAndIsLockedIn) {
  for (const bool fulfil : {true, false}) {
    const auto inner = common.with_resolvers<int>();
    const auto outer = common.with_resolvers<int>();
    outer.resolver.resolve(inner.promise);
    outer.resolver.resolve(9);
    note_outcome(outer.promise);
    EXPECT_EQ(run(), "");
    EXPECT_EQ(outer.promise.status(), PromiseStatus::pending);
    fulfil ? inner.resolver.resolve(1) : inner.resolver.reject(Boom());
    EXPECT_EQ(run(), fulfil ? "1" : "boom");
  }
}

TEST_P(Promises, Clause2_3_4AnythingElseIsTheValue) {
  note_outcome(common.resolve().then([] { return Resolution<int>(1); }));
  note_outcome(common.resolve().then([&] { return Resolution<int>(common.resolve(2)); }));
  EXPECT_EQ(run(), "1 2");
}

TEST_P(Promises, ThrowInAnExecutorRejectsUnlessItHasResolved) {
  note_outcome(common.promise<int>([](const Resolver<int>&) { throw Boom(); }));
  note_outcome(common.promise<int>([](const Resolver<int>& own) {
    own.resolve(1);
    throw Boom();
  }));
  EXPECT_EQ(run(), "boom 1");
}

TEST_P(Promises, FinallyWaitsForItsPromiseAndMayReplaceTheOutcome) {
  note_outcome(common.resolve(1).finally([&] { return promise; }));
  note_outcome(common.resolve(2).finally([] { throw Boom("thrown"); }));
  note_outcome(common.resolve(3).finally([&] { return common.reject(Boom("returned")); }));
  EXPECT_EQ(run(), "thrown returned");
  resolver.resolve(9);
  EXPECT_EQ(run(), "1");
}

TEST_P(Promises, EveryHandlerSeesTheWholeValueAndTheSameError) {
  const std::string word(40, 'x');
  const std::string twice = word + " " + word;
  for (const bool fulfil : {true, false}) {
    {
      const auto source = fulfil ? common.resolve(word) : common.reject<std::string>(Boom(word));
      source.then([&](std::string&& taken) { write(std::string(std::move(taken))); }, note_error());
      source.then([&](const std::string& lent) { write(lent); }, note_error());
    }
    EXPECT_EQ(run(), twice);
  }
}

TEST_P(Promises, MoveOnlyValueTravelsThroughEveryKindOfLink) {
  std::vector<Promise<Box>> inputs{
      common.resolve(std::make_unique<int>(1))
          .then([&](Box box) { return common.resolve(std::move(box)); })
          .catch_error([] { return Box(); })
          .finally([] {})};
  inputs = {common.race(inputs)};
  inputs = {common.any(inputs)};
  const Promise<std::vector<Box>> all = common.all(inputs);
  all.then([&](const std::vector<Box>& lent) { note_value()(*lent.at(0)); });
  all.then([&](std::vector<Box> taken) { note_value()(*Box(std::move(taken.at(0)))); });
  EXPECT_EQ(run(), "1 1");
}

TEST_P(Promises, MoveOnlyValueIsLentOrTakenOnce) {
  const Promise<Box> source = common.resolve(std::make_unique<int>(1));
  note_outcome(source.then([](const Box& lent) { return *lent; }));
  for (int taker = 0; taker < 2; ++taker) note_outcome(source.then([](Box box) { return *box; }));
  EXPECT_EQ(run(), "1 1 tick: an earlier handler took this promise's move-only value");
}

TEST_P(Promises, AllKeepsInputOrderAndRejectsWithTheFirstError) {
  common.all(std::vector{promise, common.resolve(2)}).then([&](const std::vector<int>& values) {
    for (const int value : values) note_value()(value);
  });
  common.all(std::vector{promise, common.reject<int>(Boom("a")), common.reject<int>(Boom("b"))})
      .catch_error(note_error());
  EXPECT_EQ(run(), "a");
  resolver.resolve(1);
  EXPECT_EQ(run(), "1 2");
}

TEST_P(Promises, RaceTakesTheFirstOutcomeAndAnyTheFirstValue) {
  const std::vector inputs{promise, common.reject<int>(Boom()), common.resolve(2)};
  note_outcome(common.race(inputs));
  note_outcome(common.any(inputs));
  EXPECT_EQ(run(), "boom 2");
}

TEST_P(Promises, AnyAndAllSettledListOutcomesInInputOrder) {
  const Promise<int> rejected = common.reject<int>(Boom("b"));
  common.any(std::vector{promise, rejected}).catch_error([&](const std::exception_ptr& error) {
    try {
      std::rethrow_exception(error);
    } catch (const AggregateError& all) {
      for (const auto& each : all.errors()) write(message_of(each));
    }
  });
  common.all_settled(std::vector{promise, common.resolve(1)})
      .then([&](const std::vector<Settled<int>>& outcomes) {
        for (const auto& [value, error] : outcomes)
          value ? note_value()(*value) : note_error()(error);
      });
  resolver.reject(Boom("a"));
  EXPECT_EQ(run(), "a b a 1");
}

TEST_P(Promises, CombinatorsOfNothing) {
  const std::vector<Promise<int>> none;
  common.all(none).then(note("all"));
  common.all_settled(none).then(note("settled"));
  common.any(none).catch_error(note("any"));
  common.race(none).finally(note("race"));
  EXPECT_EQ(run(), "all settled any");
}

TEST_P(Promises, LastResolverGoingFreesWhateverWaits) {
  const Promise<int> waiter = loop.await(promise, census.closure());
  waiter.finally(census.closure());
  resolver = {};
  loop.run();
  EXPECT_EQ(waiter.status(), PromiseStatus::abandoned);
  EXPECT_EQ(census.alive(), 0);
  EXPECT_EQ(census.runs(), 0);
}

TEST_P(Promises, EmptyPromiseOrThatOfAnotherLoopIsAnError) {
  EXPECT_THROW(Promise<int>().then([] {}), std::logic_error);
  const auto other = GetParam().make({});
  const Promise<int> foreign = other->common().resolve(1);
  EXPECT_THROW(common.all(std::vector{foreign}), TypeError);
  resolver.resolve(foreign);
  note_outcome(promise);
  EXPECT_EQ(run(), "tick: the promise belongs to another loop");
  note_outcome(loop.await(foreign, [] {}));
  EXPECT_EQ(run(), "tick: the promise belongs to another loop");
}

/// No queue or variant has a part in these, so one loop is enough.
class DeepChain : public Promises {
 protected:
  static constexpr int depth = sanitized ? 200'000 : 5'000'000;

  Promise<int> chain_of(const auto& link, int length = depth) {
    Promise<int> end = promise;
    for (int count = 0; count < length; ++count) end = link(end);
    return end;
  }

  Promise<int> thens() {
    return chain_of(
        [](const auto& last) { return last.then([](int value) { return value + 1; }); });
  }
};
TICK_RUN_ON(, DeepChain, std::vector{virtual_time_loops().front()});

TEST_P(DeepChain, Resolves) {
  note_outcome(thens());
  resolver.resolve(0);
  EXPECT_EQ(run(), std::to_string(depth));
}

TEST_P(DeepChain, Rejects) {
  note_outcome(thens());
  resolver.reject(Boom());
  EXPECT_EQ(run(), "boom");
}

TEST_P(DeepChain, Adopts) {
  note_outcome(chain_of([&](const Promise<int>& inner) {
    const Resolver<int> outer = common.with_resolvers<int>().resolver;
    outer.resolve(inner);
    return outer.promise();
  }));
  resolver.resolve(1);
  EXPECT_EQ(run(), "1");
}

TEST_P(DeepChain, IsDroppedWithItsResolver) {
  thens().then(census.closure());
  resolver = {};
  loop.run();
  EXPECT_EQ(census.alive(), 0);
}

TEST_P(DeepChain, OfCoroutinesIsDroppedWithItsLoop) {
  chain_of([&](const Promise<int>& inner) { return loop.await(inner, {}); }, depth / 5)
      .then(census.closure());
  owner.reset();
  EXPECT_EQ(census.alive(), 0);
}

TEST_P(DeepChain, OfValuesThatHoldPromisesIsDroppedAfterItsLoop) {
  struct Node {
    std::function<void()> holds;
  };
  Promise<Node> head = common.resolve(Node{census.closure()});
  for (int count = 0; count < depth / 5; ++count) head = common.resolve(Node{[head] {}});
  owner.reset();
  EXPECT_EQ(census.alive(), 1);
  head = {};
  EXPECT_EQ(census.alive(), 0);
}

}  // namespace
}  // namespace tick::testing
