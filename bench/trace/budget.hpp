// Counts what a run uses against the limits.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include "trace/limits.hpp"

namespace tickbench::trace {

class Budget {
 public:
  explicit Budget(std::size_t max_steps) : max_steps_(max_steps) {}

  void spend_steps(std::size_t count) { require(steps_ += count, max_steps_, "steps"); }
  void spend_throw() { require(++throws_, limits::throws, "errors thrown or printed"); }
  void spend_any() { require(++anys_, limits::anys, "calls of any"); }
  void spend_line() { require(++lines_, limits::lines, "lines of output"); }
  void spend_text(std::size_t bytes) {
    require(text_ += bytes, limits::text_bytes, "bytes of output");
  }

  void append(std::string& line, std::string_view text) {
    spend_text(text.size());
    line += text;
  }

  static void require(std::size_t used, std::size_t limit, std::string_view what) {
    if (used <= limit) return;
    throw std::runtime_error("stopped at the limit of " + std::to_string(limit) + ' ' +
                             std::string(what));
  }

 private:
  std::size_t max_steps_;
  std::size_t steps_ = 0;
  std::size_t throws_ = 0;
  std::size_t anys_ = 0;
  std::size_t lines_ = 0;
  std::size_t text_ = 0;
};

}  // namespace tickbench::trace
