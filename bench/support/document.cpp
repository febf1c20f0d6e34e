#include "support/document.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tickbench {

Section::Section(std::string topic_name, std::string heading, std::string layout, Row header)
    : topic(std::move(topic_name)),
      title(std::move(heading)),
      alignment(std::move(layout)),
      columns(std::move(header)) {}

bool Section::is_right_aligned(std::size_t column) const {
  return alignment[std::min(column, alignment.size() - 1)] == 'r';
}

void Document::add(Section section) {
  if (section.rows.empty() && (!section.columns.empty() || section.notes.empty())) return;
  std::vector<std::size_t> kept;
  std::string alignment;
  for (std::size_t column = 0; column < section.columns.size(); ++column) {
    const auto is_filled = [&](const Row& row) {
      return column < row.size() && !row[column].text.empty();
    };
    if (std::ranges::none_of(section.rows, is_filled)) continue;
    kept.push_back(column);
    alignment += section.is_right_aligned(column) ? 'r' : 'l';
  }
  const auto narrow = [&, width = section.columns.size()](Row& row) {
    row.resize(width);
    for (std::size_t i = 0; i < kept.size(); ++i) std::swap(row[i], row[kept[i]]);
    row.resize(kept.size());
  };
  std::ranges::for_each(section.rows, narrow);
  narrow(section.columns);
  section.alignment = alignment;
  sections_.push_back(std::move(section));
}

void Document::add(Document other) {
  std::ranges::move(other.sections_, std::back_inserter(sections_));
}

}  // namespace tickbench
