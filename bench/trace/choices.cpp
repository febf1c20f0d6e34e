#include "trace/choices.hpp"

#include "matrix.hpp"

namespace tickbench::trace {

const std::vector<Choices>& all_choices() {
  static const std::vector<Choices> all = [] {
    std::vector<Choices> combinations;
    for (const std::string_view queue : matrix::names(matrix::queues)) {
      for (const std::string_view jobs : matrix::names(matrix::jobs)) {
        for (const std::string_view timers : matrix::names(matrix::timer_orders)) {
          combinations.push_back({queue, jobs, timers});
        }
      }
    }
    return combinations;
  }();
  return all;
}

}  // namespace tickbench::trace
