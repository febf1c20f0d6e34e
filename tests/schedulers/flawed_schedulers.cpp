// Tests the scheduler suite: a sound scheduler passes it, and each of its tests finds a flaw.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <utility>

#include <tick/testing/scheduler_suite.hpp>

namespace tick::testing {
namespace {

enum class Flaw : std::uint8_t {
  none,
  defers_at_once,
  newest_first,
  deadlines_in_order_set,
  stale_clock,
  rides_along,
  microsecond_early,
  runs_cleared_if_due,
  reuses_ids,
  waits_for_cleared,
  rearms_before_callback,
  makes_up_missed_runs,
  endless_interval,
};

/// Each flaw, and a test that must find it.
const std::map<Flaw, std::string> finders{
    {Flaw::defers_at_once, "Rule1SchedulingNeverRunsACallbackAtOnce"},
    {Flaw::newest_first, "EachKindOfCallbackKeepsItsOrder"},
    {Flaw::deadlines_in_order_set, "Rule4TimersRunByDeadlineThenInTheOrderSet"},
    {Flaw::stale_clock, "Rule4TimerCountsFromItsCall"},
    {Flaw::rides_along, "Rule4TimerDoesNotRideAlongWithOneDueJustBefore"},
    {Flaw::microsecond_early, "Rule4NoneOfManyTimersRunsEarly"},
    {Flaw::runs_cleared_if_due, "Rule5ClearedCallbackNeverRunsEvenWhenDue"},
    {Flaw::reuses_ids, "Rule5ClearingTwiceOrTooLateDoesNothing"},
    {Flaw::waits_for_cleared, "Rule5ClearedTimerDoesNotKeepTheLoopAlive"},
    {Flaw::rearms_before_callback, "Rule6IntervalIsQueuedAgainAfterItsCallback"},
    {Flaw::makes_up_missed_runs, "Rule6IntervalNeverMakesUpMissedRuns"},
    {Flaw::endless_interval, "Rule6IntervalNeverMakesUpMissedRuns"},
};

class FlawedScheduler final : public Scheduler {
 public:
  explicit FlawedScheduler(Flaw flaw) : flaw_(flaw) {}

  Id defer(Callback callback) override {
    if (flaw_ != Flaw::defers_at_once) return set_timeout(callback, 0ms);
    callback();
    return no_id;
  }
  Id set_timeout(Callback callback, Delay delay) override { return add(callback, delay, 0ms); }
  Id set_interval(Callback callback, Delay period) override {
    return add(callback, period, period);
  }

  void clear(Id id) override {
    const auto found = timers_.find(id);
    if (found == timers_.end()) return;
    Timer& timer = found->second;
    if (flaw_ == Flaw::runs_cleared_if_due && timer.deadline <= now_) return;
    if (flaw_ == Flaw::endless_interval && timer.period > 0ms) return;
    if (flaw_ == Flaw::waits_for_cleared) now_ = std::max(now_, timer.deadline);
    timers_.erase(found);
  }

  void run() override {
    while (!timers_.empty()) {
      const auto [id, timer] = *std::ranges::min_element(
          timers_, {}, [&](const auto& entry) { return rank(entry.second); });
      wait_for(timer.deadline);
      if (timer.period == 0ms) timers_.erase(id);
      const std::int64_t place_before = ++places_;
      timer.callback();
      if (timer.period == 0ms || !timers_.contains(id)) continue;
      timers_[id].deadline =
          (flaw_ == Flaw::makes_up_missed_runs ? timer.deadline : now_) + timer.period;
      timers_[id].place = flaw_ == Flaw::rearms_before_callback ? place_before : ++places_;
    }
  }

  bool has_virtual_clock() const override { return true; }
  Time now() override { return now_; }
  void spend(Delay time) override { now_ += time; }

 private:
  struct Timer {
    Callback callback;
    Time deadline;
    Delay period;
    std::int64_t place;
  };

  Id add(const Callback& callback, Delay delay, Delay period) {
    const Id id = flaw_ == Flaw::reuses_ids && timers_.empty() ? 1 : ++last_id_;
    const Time start = flaw_ == Flaw::stale_clock ? woke_ : now_;
    timers_[id] = {callback, start + delay, period, ++places_};
    return id;
  }

  std::pair<Time, std::int64_t> rank(const Timer& timer) const {
    return {flaw_ == Flaw::deadlines_in_order_set ? 0ms : timer.deadline,
            flaw_ == Flaw::newest_first ? -timer.place : timer.place};
  }

  void wait_for(Time deadline) {
    if (flaw_ == Flaw::rides_along && deadline - now_ <= 1ms) return;
    woke_ = now_ = std::max(now_, deadline - (flaw_ == Flaw::microsecond_early ? 1us : 0us));
  }

  Flaw flaw_;
  std::map<Id, Timer> timers_;
  Id last_id_ = 1;
  std::int64_t places_ = 0;
  Time now_{};
  Time woke_{};
};

std::string name_of(Flaw flaw) { return "flaw_" + std::to_string(static_cast<int>(flaw)); }

std::vector<SchedulerMaker> sound_and_flawed() {
  const auto maker = [](Flaw flaw) {
    return SchedulerMaker{name_of(flaw),
                          [flaw] { return std::make_unique<FlawedScheduler>(flaw); }};
  };
  std::vector makers{maker(Flaw::none)};
  for (const auto& [flaw, test] : finders) makers.push_back(maker(flaw));
  return makers;
}

TICK_RUN_ON(, SchedulerContract, sound_and_flawed());

/// Prints what the suite got wrong, and returns whether it got all right.
bool judge(const ::testing::TestSuite& suite) {
  std::set<std::string> failed, expected;
  for (const auto& [flaw, test] : finders) expected.insert(test + "/" + name_of(flaw));
  std::string complaints;
  for (int index = 0; index < suite.total_test_count(); ++index) {
    const ::testing::TestInfo& info = *suite.GetTestInfo(index);
    if (info.result()->Failed()) failed.insert(info.name());
    if (info.value_param() != name_of(Flaw::none)) continue;
    const std::string name = info.name();
    if (failed.contains(name)) complaints += "fails a sound scheduler: " + name + "\n";
    const auto is_this_test = [&](const auto& entry) { return name.starts_with(entry.second); };
    if (std::ranges::none_of(finders, is_this_test)) complaints += "has no flaw: " + name + "\n";
  }
  for (const std::string& name : expected) {
    if (!failed.contains(name)) complaints += "misses its flaw: " + name + "\n";
  }
  std::cerr << complaints;
  return complaints.empty();
}

}  // namespace
}  // namespace tick::testing

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  delete tests.listeners().Release(tests.listeners().default_result_printer());
  const bool some_failed = RUN_ALL_TESTS() != 0;
  return tick::testing::judge(*tests.GetTestSuite(0)) && some_failed ? 0 : 1;
}
