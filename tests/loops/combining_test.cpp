// with_timeout, and the combinators over several arguments.
#include <memory>
#include <system_error>

#include <tick/testing/loop_fixture.hpp>

#include "support/every_loop.hpp"
#include "support/heap.hpp"

namespace tick::testing {
namespace {

class Combining : public LoopTest {
 protected:
  std::function<void(const std::exception_ptr&)> note_timeout() {
    return [this](const std::exception_ptr& error) {
      try {
        std::rethrow_exception(error);
      } catch (const std::system_error& system) {
        note_time(system.code() == std::errc::timed_out ? "timed_out" : "other")();
      }
    };
  }
};
TICK_RUN_ON(, Combining, virtual_time_loops());

TEST_P(Combining, TimeoutPassesOnAnOutcomeOneJobLaterAndItsTimerGoes) {
  loop.with_timeout(common.resolve(7), 1h).then(note_value());
  loop.with_timeout(common.reject<int>(Boom()), 1h).catch_error(note_error());
  count_jobs(2);
  EXPECT_EQ(run(), "1 7 boom 2");
  EXPECT_EQ(loop.now(), 0ms);
}

TEST_P(Combining, TimeoutRejectsAndALateOutcomeIsIgnored) {
  const auto slow = common.with_resolvers<int>();
  loop.with_timeout(slow.promise, 5ms).catch_error(note_timeout());
  loop.with_timeout(common.with_resolvers<int>().promise, 6ms).catch_error(note_timeout());
  loop.set_timeout([&] { slow.resolver.reject(Boom()); }, 9ms);
  EXPECT_EQ(run(), "timed_out@5 timed_out@6");
}

TEST_P(Combining, InputSettledJustBeforeItsTimeoutWins) {
  const auto close = common.with_resolvers<int>();
  loop.set_timeout([&] { close.resolver.resolve(1); }, 5ms);
  loop.with_timeout(close.promise, 5ms).then(note_value());
  EXPECT_EQ(run(), "1");
}

TEST_P(Combining, TimeoutThatIsRefusedOrOutlivesItsLoopLeavesNothing) {
  const auto input = common.with_resolvers<int>();
  EXPECT_THROW(loop.with_timeout(input.promise, std::chrono::hours::max()), std::out_of_range);
  EXPECT_THROW(loop.with_timeout({}, 1ms), std::logic_error);
  EXPECT_FALSE(loop.alive());
  const Promise<void> waiting = loop.with_timeout(input.promise, 1h).then(census.closure());
  loop.with_timeout(common.resolve(1), 1h).then(census.closure());
  owner.reset();
  EXPECT_EQ(waiting.status(), PromiseStatus::abandoned);
  EXPECT_EQ(census.alive(), 0);
}

TEST_P(Combining, AllGivesATupleOfAnyTypes) {
  const auto later = common.with_resolvers<std::string>();
  common
      .all(common.resolve(1), later.promise, common.resolve(),
           common.resolve(std::make_unique<int>(3)))
      .then([&](std::tuple<int, std::string, Unit, std::unique_ptr<int>> values) {
        const auto [number, text, nothing, box] = std::move(values);
        write(std::to_string(number) + text + std::to_string(*box));
      });
  common.all(later.promise, common.reject<int>(Boom())).catch_error(note_error());
  common.all_settled(later.promise, common.reject<int>(Boom("settled")))
      .then([&](const auto& both) {
        write(*std::get<0>(both).value + message_of(std::get<1>(both).error));
      });
  EXPECT_EQ(run(), "boom");
  later.resolver.resolve("+");
  EXPECT_EQ(run(), "1+3 +settled");
}

TEST_P(Combining, SeveralArgumentsTakeTheJobsThatAVectorDoes) {
  const auto pending = common.with_resolvers<int>();
  const Promise<int> one = common.resolve(1), failed = common.reject<int>(Boom());
  common.all(one, one).then(note("all"));
  common.race(pending.promise, failed, one).catch_error(note_error());
  common.any(pending.promise, failed, one).then(note_value());
  common.any(failed, failed).catch_error(note("none"));
  count_jobs(2);
  EXPECT_EQ(run(), "1 all boom 1 none 2");
}

TEST_P(Combining, AllocatesNothingOnceWarm) {
  if (!traits().reuses_memory) GTEST_SKIP() << "this queue allocates as it grows and shrinks";
  const auto never_settled = common.with_resolvers<int>();
  const auto rounds = [&] {
    for (int round = 0; round < 1000; ++round) {
      const Promise<int> one = common.resolve(1);
      common.all(one, common.resolve());
      common.race(never_settled.promise, one);
      common.any(never_settled.promise, one);
      loop.with_timeout(one, 1s);
      loop.with_timeout(never_settled.promise, 1ms).catch_error([] {});
      loop.run();
    }
  };
  rounds(), rounds();
  const std::uint64_t before = heap::allocations();
  rounds();
  EXPECT_EQ(heap::allocations(), before);
}

}  // namespace
}  // namespace tick::testing
