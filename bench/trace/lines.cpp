#include "trace/lines.hpp"

namespace tickbench::trace {

void Lines::push_back(const Line& line) {
  if (moments_.empty() || moments_.back() != line.moment) moments_.push_back(line.moment);
  text_ += line.text;
  entries_.push_back({static_cast<std::uint32_t>(text_.size()),
                      static_cast<std::uint32_t>(moments_.size() - 1), line.is_error ? 1U : 0U});
}

Line Lines::operator[](std::size_t index) const {
  const Entry& entry = entries_[index];
  const std::size_t start = index == 0 ? 0 : entries_[index - 1].end;
  return {std::string_view(text_).substr(start, entry.end - start), moments_[entry.moment],
          entry.is_error != 0};
}

void Lines::keep_first(std::size_t count) {
  entries_.resize(count);
  text_.resize(empty() ? 0 : entries_.back().end);
}

}  // namespace tickbench::trace
