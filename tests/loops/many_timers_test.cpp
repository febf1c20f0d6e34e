// Nothing may be able to tell how timers are ordered, or that with very many a loop applies their
// calls in batches.
#include <array>
#include <random>

#include <tick/testing/loop_fixture.hpp>

#include "support/every_loop.hpp"

namespace tick::testing {
namespace {

/// Makes random timer calls from every kind of callback, and notes what runs when.
class TimerScript : Notes {
 public:
  explicit TimerScript(AnyLoop& loop) : loop_(loop) {}

  std::string run(unsigned seed) {
    random_.seed(seed);
    calls_left_ = 600;
    start_ = loop_.now();
    make_calls(100);
    loop_.run_for(10s);
    for (const Slot& slot : slots_) loop_.clear(slot.ticket);
    return notes();
  }

 private:
  struct Slot {
    TimerScript* script = nullptr;
    Ticket ticket;
  };

  static void fire(void* context) {
    const Slot& slot = *static_cast<Slot*>(context);
    TimerScript& script = *slot.script;
    script.write(std::to_string(&slot - script.slots_.data()) + "@" +
                 std::to_string((script.loop_.now() - script.start_) / 1ms));
    script.make_calls(script.random_() % 4);
    if (script.calls_left_ <= 0) script.loop_.clear(slot.ticket);
  }

  void make_calls(std::size_t count) {
    for (; count > 0 && calls_left_-- > 0; --count) make_call(slots_[random_() % slots_.size()]);
  }

  void make_call(Slot& slot) {
    const auto choice = random_() % 32;
    const Milliseconds delay(1 + random_() % 8);
    if (choice < 13) {
      loop_.clear(slot.ticket);
      const PlainCallback callback{&fire, &slot};
      slot = {this, choice < 10   ? loop_.set_plain_timeout(callback, delay)
                    : choice < 12 ? loop_.set_timeout(callback, delay)
                                  : loop_.set_interval(callback, delay)};
    } else if (choice < 16) {
      loop_.clear(slot.ticket);
    } else if (choice < 22) {
      write(loop_.refresh(slot.ticket) ? "refreshed" : "refused");
    } else if (choice < 24) {
      loop_.set_referenced(slot.ticket, choice == 22);
    } else if (choice == 24) {
      write(loop_.pending(slot.ticket) ? "pending" : "gone");
    } else if (choice < 27) {
      loop_.spend(1ms);
    } else {
      constexpr std::array ways{Way::microtask, Way::tick, Way::task, Way::io, Way::late};
      loop_.schedule(ways[choice - 27], [this] { write("task"), make_calls(random_() % 8); });
    }
  }

  AnyLoop& loop_;
  std::mt19937 random_;
  std::array<Slot, 24> slots_;
  Instant start_{};
  int calls_left_ = 0;
};

class ManyTimers : public LoopTest {};
TICK_RUN_ON(, ManyTimers, ring_only(virtual_time_loops()));

TEST_P(ManyTimers, GiveTheSameOrderAsFew) {
  const auto crowded = GetParam().make({});
  const auto add_ballast = [](AnyLoop& target, int count) {
    for (; count > 0; --count) target.set_plain_timeout({}, 500h);
  };
  add_ballast(loop, 1);
  add_ballast(*crowded, detail::cached_timers + 1);
  TimerScript few(loop), many(*crowded);
  for (unsigned seed = 1; seed <= 100; ++seed) {
    const std::string expected = few.run(seed);
    ASSERT_NE(expected.find('@'), std::string::npos);
    ASSERT_EQ(many.run(seed), expected) << "seed " << seed;
  }
}

TEST_P(ManyTimers, LeaveStatsExact) {
  grow_timer_storage(loop);
  EXPECT_EQ(loop.stats().timers, 0U);
  const Ticket kept = loop.set_plain_timeout({}, 1h);
  loop.set_referenced(loop.set_plain_timeout({}, 2h), false);
  EXPECT_EQ(loop.stats().timers, 2U);
  loop.clear(kept);
  EXPECT_EQ(loop.stats().timers, 1U);
}

/// Thousands of delays from a millisecond to weeks, some cleared or refreshed on the way.
std::string spread_timers(AnyLoop& loop, unsigned seed) {
  std::mt19937 random(seed);
  Notes notes;
  std::vector<Ticket> timers;
  const std::function<void()> add = [&] {
    const auto fire = [&, number = timers.size()] {
      notes.write(std::to_string(number) + "@" + std::to_string(loop.now() / 1ms));
      if (timers.size() < 3000) add();
      const Ticket other = timers[random() % timers.size()];
      if (number % 4 == 0) loop.clear(other);
      if (number % 4 == 1) loop.refresh(other);
      if (number % 16 == 2) loop.spend(1ms * (random() % 300));
      if (number % 500 == 3) loop.trim();
    };
    const std::uint32_t most = 1U << random() % 31;
    timers.push_back(loop.set_timeout(fire, 1ms * (random() % most)));
  };
  for (int count = 0; count < 1500; ++count) add();
  loop.run();
  return notes.notes();
}

class OtherPolicies : public LoopTest {};
TICK_RUN_ON(, OtherPolicies, loops_on_other_policies());

TEST_P(OtherPolicies, RunTimersAsTheDefaultDoes) {
  const LoopMaker usual = ring_only(virtual_time_loops())[static_cast<int>(GetParam().variant)];
  for (unsigned seed = 1; seed <= 3; ++seed) {
    const std::string expected = spread_timers(*usual.make({}), seed);
    ASSERT_GT(expected.size(), 10'000U);
    ASSERT_TRUE(spread_timers(*GetParam().make({}), seed) == expected) << "seed " << seed;
    ASSERT_EQ(TimerScript(*GetParam().make({})).run(seed), TimerScript(*usual.make({})).run(seed));
  }
}

}  // namespace
}  // namespace tick::testing
