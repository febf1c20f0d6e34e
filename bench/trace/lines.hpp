// What a run printed. There may be a million lines, so they share one text and their moments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickbench::trace {

/// Where the loop was when something happened.
struct Moment {
  std::size_t turn = 0;
  std::string_view phase = "main";
  /// The queue that the running callback came from.
  std::string_view queue = "script";
  std::int64_t ms = 0;

  bool operator==(const Moment&) const = default;
};

struct Line {
  std::string_view text;
  Moment moment{};
  /// Whether the runtime would print it on standard error.
  bool is_error = false;
};

class Lines {
 public:
  void push_back(const Line& line);
  /// Its text is valid until the next line is added.
  Line operator[](std::size_t index) const;

  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  void keep_first(std::size_t count);

 private:
  struct Entry {
    std::uint32_t end;
    std::uint32_t moment : 31;
    std::uint32_t is_error : 1;
  };

  std::string text_;
  std::vector<Moment> moments_;
  std::vector<Entry> entries_;
};

}  // namespace tickbench::trace
