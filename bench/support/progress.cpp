#include "support/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "support/terminal.hpp"

namespace tickbench {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

// Not fmt::print, which throws once the terminal is gone, when results are still to be saved.
void print(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

std::string progress_line(double done, Seconds elapsed, std::string_view activity,
                          std::size_t columns) {
  constexpr std::size_t bar_width = 16;
  done = std::clamp(done, 0.0, 1.0);
  std::string left = "-:--";
  if (done > 0) {
    const long seconds = std::lround(elapsed.count() * (1 - done) / done);
    left = fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  }
  const std::string bar(static_cast<std::size_t>(done * bar_width), '#');
  return fmt::format("[{:.<{}}] {:3.0f}% {} left  {}", bar, bar_width, done * 100, left, activity)
      .substr(0, columns);
}

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_) print(std::string(erase_line));
}

void Progress::show(double done, std::string_view activity) {
  const int tenths = static_cast<int>(done * 10);
  if (on_terminal_) {
    print(std::string(erase_line) +
          progress_line(done, elapsed(), activity, terminal_columns(STDERR_FILENO) - 1));
  } else if (tenths > tenths_shown_ && elapsed() > Seconds(2)) {
    tenths_shown_ = tenths;
    print(progress_line(done, elapsed(), activity, std::string::npos) + '\n');
  }
}

}  // namespace tickbench
