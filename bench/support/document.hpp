// What a report says, apart from how a terminal, Markdown or a page shows it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace tickbench {

/// Colour only underlines a tone: the words of a cell always carry its meaning.
enum class Tone { plain, good, bad, warning, muted, heading };

/// Unescaped text; each renderer escapes it for its own medium.
struct Cell {
  Cell() = default;
  Cell(const char* words, Tone mood = Tone::plain) : text(words), tone(mood) {}
  Cell(std::string words, Tone mood = Tone::plain) : text(std::move(words)), tone(mood) {}

  std::string text;
  Tone tone = Tone::plain;
};
using Row = std::vector<Cell>;

struct Section {
  Section(std::string topic_name, std::string heading, std::string layout = "", Row header = {});

  std::string topic;  ///< Says where the HTML page puts it.
  std::string title;
  std::string alignment;  ///< 'l' or 'r' for each column; the last letter repeats.
  Row columns;            ///< A terminal that is too narrow leaves out those with a muted heading.
  std::vector<Row> rows;  ///< May be shorter than `columns`.
  std::vector<Cell> notes;
  std::vector<std::string> commands;  ///< Shown so that they can be copied.

  bool is_right_aligned(std::size_t column) const;
};

class Document {
 public:
  /// Drops a table that has no rows, and any column with nothing in it.
  void add(Section section);
  void add(Document other);
  const std::vector<Section>& sections() const { return sections_; }

 private:
  std::vector<Section> sections_;
};

}  // namespace tickbench
