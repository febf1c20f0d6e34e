// Reads its input as a program of calls on one loop, made from outside it, from callbacks and from
// their destructors. Aborts when the loop breaks a promise that holds on every variant.
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <limits>
#include <span>
#include <stdexcept>

#include "support/every_loop.hpp"

namespace tick::testing {
namespace {

void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", rule);
  std::abort();
}

struct Thrown {};

/// What is known of one callback.
struct Record {
  class Program* program = nullptr;
  bool is_plain = false;  // So its end cannot be seen.
  bool throws = false;
  bool calls_when_destroyed = false;
  bool must_run = true;
  bool may_repeat = false;
  bool cleared = false;
  bool destroyed = false;
  int runs = 0;
  Instant earliest{};
  std::size_t* last_of_its_fifo = nullptr;
  std::size_t index = 0;
  Ticket ticket;
  WatchHandle watch;
};

class Program {
 public:
  explicit Program(std::span<const std::uint8_t> input) : input_(input) {}

  void run() {
    const auto& makers = virtual_time_loops();
    auto owner = makers[next() % makers.size()].make({.io_uring = false});
    loop_ = owner.get();
    const bool drains = next() % 4 != 0;
    if (next() == 77) grow_timer_storage(*loop_);
    while (!input_.empty()) next() % 8 == 0 ? drive() : call();
    if (drains) drain();
    owner.reset();
    loop_ = nullptr;
    for (auto& [promise, resolver] : promises_) resolver.resolve(1);
    for (const Record& record : records_)
      require(record.destroyed || record.is_plain, "the loop frees what it holds");
    for (const int fd : descriptors_) close(fd);
  }

 private:
  class Probe {
   public:
    Probe(Program& program, Record& record) : program_(program), record_(&record) {}
    Probe(Probe&& other) noexcept
        : program_(other.program_), record_(std::exchange(other.record_, nullptr)) {}
    ~Probe() {
      if (record_ != nullptr) program_.on_destroy(*record_);
    }
    void operator()() { program_.on_run(*record_); }

   private:
    Program& program_;
    Record* record_;
  };

  std::size_t next() {
    if (input_.empty()) return 0;
    return std::exchange(input_, input_.subspan(1)).front();
  }

  Record& add_record() {
    const std::size_t traits = next();
    Record& record = records_.emplace_back();
    record.throws = traits % 8 == 7;
    record.calls_when_destroyed = traits / 8 % 4 == 3;
    record.program = this;
    record.index = records_.size();
    return record;
  }

  Probe optional_probe() {
    Record& record = add_record();
    record.must_run = false;
    return {*this, record};
  }

  /// One of the latest, which is more likely to be pending.
  Record& some_record() {
    return records_[records_.size() - 1 - next() % std::min<std::size_t>(records_.size(), 12)];
  }

  void on_run(Record& record) {
    require(!record.cleared, "a cleared callback never runs");
    require(!record.destroyed, "a destroyed callback never runs");
    require(!in_callback_, "callbacks do not nest");
    require(record.runs++ == 0 || record.may_repeat, "a callback runs once");
    require(loop_->now() >= record.earliest, "a timer is never early");
    if (record.last_of_its_fifo != nullptr) {
      require(std::exchange(*record.last_of_its_fifo, record.index) < record.index, "FIFO order");
    }
    in_callback_ = true;
    for (std::size_t calls = next() % 4; calls > 0; --calls) call();
    if (record.runs >= 3) clear(record);
    in_callback_ = false;
    if (record.throws) throw Thrown{};
  }

  void on_destroy(Record& record) {
    require(!std::exchange(record.destroyed, true), "a closure is destroyed once");
    if (record.calls_when_destroyed && loop_ != nullptr) call();
  }

  void clear(Record& record) {
    record.cleared =
        record.ticket.batched != 0 || record.ticket.timer.id != 0 || record.watch.id != 0;
    loop_->clear(record.ticket);
    loop_->common().clear(record.watch);
  }

  void call() {
    if (input_.empty()) return;
    const std::size_t choice = next() % 16;
    if (choice < 4) return schedule();
    if (choice < 7) return set_timer();
    if (choice < 10) return use_handle();
    if (choice < 14) return use_promise();
    choice == 14 ? use_loop() : use_outside();
  }

  void schedule() {
    const std::size_t way = next() % std::size(fifo_ways);
    const bool late = all_ways[way] == Way::timeout;  // set_timer() covers timeouts.
    Record& record = add_record();
    if (!late) record.last_of_its_fifo = &last_run_[way];
    record.ticket = loop_->schedule(late ? Way::late : all_ways[way], Probe(*this, record));
  }

  void set_timer() {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    constexpr std::array delays{0., 1., 1., 2., 2.5, 3., 5., 10., 17., 1e5, -1., nan, -1e300};
    const double delay = delays[next() % delays.size()];
    Record& record = add_record();
    record.earliest = loop_->now();
    if (delay > 0) record.earliest += std::chrono::ceil<Instant>(Milliseconds(delay));
    const std::size_t kind = next() % 4;
    if (kind == 1) {
      record.is_plain = true;
      const auto run_record = [](void* context) {
        static_cast<Record*>(context)->program->on_run(*static_cast<Record*>(context));
      };
      record.ticket = loop_->set_plain_timeout({run_record, &record}, Milliseconds(delay));
      return;
    }
    record.may_repeat = kind == 0;
    record.ticket = record.may_repeat
                        ? loop_->set_interval(Probe(*this, record), Milliseconds(delay))
                        : loop_->set_timeout(Probe(*this, record), Milliseconds(delay));
  }

  void use_handle() {
    if (records_.empty()) return;
    Record& record = some_record();
    switch (next() % 6) {
      case 0:
        record.may_repeat |= record.ticket.timer.id != 0;
        return static_cast<void>(loop_->refresh(record.ticket));
      case 1:
        record.must_run = false;
        return loop_->set_referenced(record.ticket, false);
      case 2:
        return loop_->set_referenced(record.ticket, true);
      case 3:
        return loop_->retain(record.ticket);
      default:
        return clear(record);
    }
  }

  void use_promise() {
    AnyLoop::Common& common = loop_->common();
    auto& [target, resolver] = promises_[next() % promises_.size()];
    Promise<int> one = promises_[next() % promises_.size()].promise;
    if (!one) one = common.resolve(1);
    const std::vector both{one, target ? target : one};
    switch (next() % 14) {
      case 0:
        resolver = common.with_resolvers<int>().resolver;
        target = resolver.promise();
        return;
      case 1:
        return resolver.resolve(2);
      case 2:
        return resolver.resolve(one);
      case 3:
        return resolver.reject(std::make_exception_ptr(Thrown{}));
      case 4:
        resolver = {};
        return;
      case 5:
        target = {};
        return;
      case 6:
        target = one.then([probe = optional_probe()](int value) mutable { return probe(), value; });
        return;
      case 7:
        target = one.catch_error([other = both[1]] { return other; });
        return;
      case 8:
        target = one.finally(optional_probe());
        return;
      case 9:
        target = loop_->await(one, optional_probe());
        return;
      case 10:
        target = common.all(both).then([](const std::vector<int>& values) { return values[1]; });
        return;
      case 11:
        target = common.all_settled(both).then([other = both[1]] { return other; });
        return;
      case 12:
        target = common.any(both);
        return;
      default:
        target = common.race(both);
    }
  }

  void use_loop() {
    AnyLoop::Common& common = loop_->common();
    switch (next() % 8) {
      case 0:
        return common.on_uncaught_exception([](const std::exception_ptr&) {});
      case 1:
        return common.on_uncaught_exception({});
      case 2:
        return common.on_unhandled_rejection([](const std::exception_ptr&) {});
      case 3:
        return common.stop();
      case 4:
        return loop_->trim();
      case 5:
        return require(loop_->stats().timers <= records_.size(), "stats count what is there");
      case 6:
        return loop_->spend(std::chrono::milliseconds(next() % 8));
      default:
        // Enough cleared tasks to change how they are stored. It is slow, so it is rare.
        if (next() != 77 || std::exchange(has_flooded_, true)) return;
        for (int count = 0; count < 4200; ++count) {
          loop_->clear(loop_->schedule(Way::batched, [] { require(false, "cleared in bulk"); }));
        }
    }
  }

  /// Nothing here can block: the remote goes at once, and the descriptor is always ready.
  void use_outside() {
    const std::size_t choice = next() % 4;
    if (choice == 0) {
      Record& record = add_record();
      record.must_run = loop_->remote(1).post(Probe(*this, record));
      return;
    }
    if (choice == 1 && !records_.empty()) {
      loop_->common().readable(some_record().watch).then(optional_probe());
      return;
    }
    const int fd = descriptors_.emplace_back(eventfd(1, EFD_CLOEXEC));
    Record& record = add_record();
    record.may_repeat = true;
    record.must_run = choice == 2;
    record.watch =
        loop_->common().watch(fd, record.must_run ? Events::read : Events::none,
                              [probe = Probe(*this, record)](Events) mutable { probe(); });
  }

  /// Returns whether the loop says that it has work left, or was interrupted.
  bool survive(std::invocable auto run_loop) {
    try {
      return run_loop();
    } catch (const Thrown&) {
    } catch (const TypeError&) {
    } catch (const AggregateError&) {
    } catch (const std::system_error& error) {
      require(error.code() == std::errc::operation_canceled, error.what());
    }
    return true;
  }

  void drive() {
    const std::size_t choice = next() % 8;
    const bool work_left = survive([&] {
      if (choice == 0) return loop_->run_for(std::chrono::hours(24));
      return choice < 4 ? loop_->run_once() : loop_->run_for(Milliseconds(choice - 4));
    });
    if (!work_left) require_done();
  }

  void drain() {
    while (survive([&] { return loop_->run_once(); })) continue;
    require_done();
  }

  void require_done() {
    for (const Record& record : records_) {
      require(record.runs > 0 || record.cleared || !record.must_run, "what is accepted runs");
    }
    const Stats stats = loop_->stats();
    require(stats.ticks + stats.microtasks == 0, "a loop ends with a checkpoint");
  }

  std::span<const std::uint8_t> input_;
  AnyLoop* loop_ = nullptr;
  std::deque<Record> records_;
  std::array<std::size_t, std::size(fifo_ways)> last_run_{};
  std::array<PromiseAndResolver<int>, 4> promises_;
  std::vector<int> descriptors_;
  bool in_callback_ = false;
  bool has_flooded_ = false;
};

}  // namespace
}  // namespace tick::testing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tick::testing::Program({data, size}).run();
  return 0;
}
