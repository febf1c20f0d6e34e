// A user's executable, with one sound scheduler and one for each way of going wrong.
#include <unistd.h>

#include <csignal>
#include <deque>
#include <functional>
#include <stdexcept>
#include <utility>

#include "workloads/suite.hpp"

namespace {

enum class Fault { none, loses, reorders, throws, crashes, hangs };

template <Fault Kind>
struct Scheduler {
  std::deque<std::function<void()>> tasks;

  void next_tick(std::function<void()> task) { tasks.push_back(std::move(task)); }
  void run() {
    if (Kind == Fault::loses) tasks.pop_back();
    if (Kind == Fault::reorders) std::swap(tasks[1], tasks[2]);
    if (Kind == Fault::throws) throw std::runtime_error("thrown on purpose");
    if (Kind == Fault::crashes) std::raise(SIGKILL);
    if (Kind == Fault::hangs) pause();
    for (; !tasks.empty(); tasks.pop_front()) tasks.front()();
  }
};

template <Fault Kind>
void add(const char* name) {
  using namespace tickbench;
  add_workloads<Scheduler<Kind>, workloads::NextTickBurst>(name);
}

}  // namespace

int main(int argc, char** argv) {
  add<Fault::none>("own.sound");
  add<Fault::loses>("own.loses");
  add<Fault::reorders>("own.reorders");
  add<Fault::throws>("own.throws");
  add<Fault::crashes>("own.crashes");
  add<Fault::hangs>("own.hangs");
  return tickbench::run_benchmarks(argc, argv);
}
