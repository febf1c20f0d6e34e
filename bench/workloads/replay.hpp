// Plays what a real program scheduled. docs/replay.md says how each record is played, and why.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "replay/recordings.hpp"
#include "replay/timing.hpp"
#include "workloads/harness/connections.hpp"
#include "workloads/harness/shared_constants.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/subject.hpp"

namespace tickbench::workloads {

template <class S>
concept Replays = Defers<S, NextTick> && Defers<S, Microtask> && Defers<S, Immediate> &&
    HasIntervals<S> && ReadsSockets<S>;

template <Replays S>
class Player {
 public:
  explicit Player(const replay::Summary& summary) {
    reserve_tasks(subject_, summary.tasks_in_flight + 1, sizeof(Task));
    subject_.reserve_timers(summary.timer_slots + idle_timers + 1);
    for (const auto delay : summary.common_delays_ms) expect_delay(subject_, out_of_reach(delay));
    for (std::uint32_t idle = 0; idle < idle_timers; ++idle) {
      subject_.start_timer(summary.timer_slots + idle, Stray{this},
                           out_of_reach(idle % few_delays));
    }
    subject_.start_interval(
        summary.timer_slots + idle_timers, [this] { give_up_if_stuck(); }, Milliseconds(1000));
    subject_.on_data(connection_.server(0), [](std::string_view) {});
  }

  /// Says whether each callback ran once, and after its parent.
  bool play(replay::Part& part) {
    nodes_ = part.nodes.data();
    pass_ = ++nodes_->pass;
    next_turn_ = part.turns.data();
    last_turn_ = next_turn_ + part.turns.size();
    next_change_ = part.timer_changes.data();
    if (!part.turns.empty()) run_script(subject_, [this] { start_turn(); });
    if (faulty_ || tasks_left_ != 0) return false;
    change_timers(part.timer_changes.data() + part.timer_changes.size() - next_change_);
    return true;
  }

 private:
  static constexpr std::uint32_t idle_timers = 100;

  struct Task {
    Player* player;
    replay::Node* node;
    void operator()() const { player->run(*node); }
  };

  /// Must never run.
  struct Stray {
    Player* player;
    void operator()() const { player->faulty_ = true; }
  };

  static Milliseconds out_of_reach(std::uint32_t delay_ms) {
    return std::min(Milliseconds(delay_ms) + long_delay,
                    Milliseconds(replay::longest_delay_ms - 1));
  }

  void run(replay::Node& node) {
    if (node.pass == pass_ || nodes_[node.parent].pass != pass_) [[unlikely]] {
      return give_up();
    }
    if (node.timer_changes != 0) change_timers(node.timer_changes);
    schedule(node.children);
    node.pass = pass_;
    finish_task();
  }

  [[gnu::always_inline]] void finish_task() {
    if (--tasks_left_ == 0) start_turn();
  }

  [[gnu::noinline]] void start_turn() {
    if (next_turn_ == last_turn_) return subject_.stop();
    const replay::Turn& turn = *next_turn_++;
    ++turns_started_;
    tasks_left_ = turn.tasks;
    schedule(turn.roots);
  }

  [[gnu::always_inline]] void schedule(replay::Range range) {
    using Job = std::conditional_t<HasPromises<S>, Then, Microtask>;
    for (replay::Node* node = nodes_ + range.first; range.count != 0; --range.count, ++node) {
      if (node->call == replay::Call::tick) {
        subject_.next_tick(Task{this, node});
      } else if (node->call == replay::Call::immediate) {
        subject_.set_immediate(Task{this, node});
      } else if (node->call == replay::Call::job) {
        Job::defer(subject_, Task{this, node});
      } else if (node->call == replay::Call::microtask) {
        subject_.queue_microtask(Task{this, node});
      } else {
        set_and_clear_immediate();
      }
    }
  }

  [[gnu::noinline]] void set_and_clear_immediate() {
    if constexpr (ClearsImmediates<S>) {
      subject_.clear(subject_.set_immediate(Stray{this}));
      --tasks_left_;
    } else {
      subject_.set_immediate([this] { finish_task(); });
    }
  }

  [[gnu::noinline]] void change_timers(std::size_t count) {
    using enum replay::TimerChange::Kind;
    for (; count != 0; --count) {
      const auto [kind, slot, delay_ms] = *next_change_++;
      if constexpr (RestartsTimers<S>) {
        if (kind == restart) {
          subject_.restart_timer(slot, out_of_reach(delay_ms));
          continue;
        }
      }
      if (kind != start) subject_.stop_timer(slot);
      if (kind != stop) subject_.start_timer(slot, Stray{this}, out_of_reach(delay_ms));
    }
  }

  // The socket would keep a loop that has lost a task waiting for ever.
  void give_up_if_stuck() {
    constexpr int patience = 3;
    const std::pair progress(turns_started_, tasks_left_);
    checks_stuck_ = std::exchange(last_progress_, progress) == progress ? checks_stuck_ + 1 : 0;
    if (checks_stuck_ == patience) give_up();
  }

  [[gnu::noinline]] void give_up() {
    faulty_ = true;
    subject_.stop();
  }

  replay::Node* nodes_ = nullptr;
  std::uint16_t pass_ = 0;
  const replay::Turn* next_turn_ = nullptr;
  const replay::Turn* last_turn_ = nullptr;
  const replay::TimerChange* next_change_ = nullptr;
  std::uint32_t tasks_left_ = 0;
  bool faulty_ = false;
  std::uint64_t turns_started_ = 0;
  std::pair<std::uint64_t, std::uint32_t> last_progress_;
  int checks_stuck_ = 0;
  Connections connection_{1};
  S subject_;
};

struct Replay {
  static constexpr Descriptor describe_replay(std::string_view name, std::string_view what) {
    return describe(name, Api::queue, WorkloadKind::throughput, Sizes::single, rival::native,
                    Tier::leading, "ns/callback", what)
        .with_timeouts();
  }

  template <Replays S>
  static void run(Trial& trial) {
    const replay::Summary summary = replay::open_recording(trial.workload()).summarise();
    Player<S> player(summary);
    if (!HasPromises<S> && summary.jobs != 0) trial.label("no promises: jobs ran as microtasks");
    replay::time_recording(trial, summary, [&](replay::Part& part) { return player.play(part); });
  }
};

struct ReplayExpress : Replay {
  static constexpr auto about = describe_replay(
      "replay_express", "What Express 5 scheduled while it answered JSON posts on 20 connections");
};

struct ReplayFastify : Replay {
  static constexpr auto about = describe_replay(
      "replay_fastify", "What Fastify 5 scheduled while it answered JSON posts on 20 connections");
};

struct ReplayEslint : Replay {
  static constexpr auto about =
      describe_replay("replay_eslint", "What ESLint 9 scheduled while it checked a folder");
};

}  // namespace tickbench::workloads
