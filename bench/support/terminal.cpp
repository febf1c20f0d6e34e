#include "support/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <optional>

#include "support/escape.hpp"

namespace tickbench {
namespace {

constexpr std::size_t column_gap = 2;
constexpr std::size_t narrowest_wrapped_column = 18;
// Wider cells wrap even in a file, or one long name would pad every other row.
constexpr std::size_t widest_column = 200;
constexpr std::size_t prose_width = 100;
constexpr std::string_view bold = "1";

std::size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) return text.size();
  // fmt knows which characters are wide, and shows it by how much it pads.
  return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

// Removes and returns the first line, breaking after a space or slash where there is one.
std::string_view take_line(std::string_view& text, std::size_t width) {
  std::size_t end = text.size();
  if (end > 4 * width || display_width(text) > width) {
    end = 0;
    for (std::size_t used = 0; end < text.size();) {
      std::size_t next = end + 1;
      while (next < text.size() && (text[next] & 0xC0) == 0x80) ++next;
      used += display_width(text.substr(end, next - end));
      if (used > width && end > 0) break;
      end = next;
    }
    const std::size_t pause = text.substr(0, end).find_last_of(" /");
    if (pause != std::string_view::npos && pause > end / 3) end = pause + 1;
  }
  std::string_view line = text.substr(0, end);
  text.remove_prefix(end);
  if (line.ends_with(' ') && !text.empty()) line.remove_suffix(1);
  return line;
}

class TextWriter {
 public:
  explicit TextWriter(TextStyle style) : style_(style) {}

  std::string write(const Document& document) && {
    for (const Section& section : document.sections()) {
      if (!out_.empty()) out_ += '\n';
      if (!section.title.empty()) paragraph(section.title, "1;4");
      if (!section.columns.empty()) table(section);
      for (const Cell& note : section.notes) paragraph(note.text, colour_of(note.tone));
      for (const std::string& line : section.commands) out_ += "  " + escape_terminal(line) + '\n';
    }
    return std::move(out_);
  }

 private:
  static std::string_view colour_of(Tone tone) {
    constexpr std::array<std::string_view, 6> codes = {"", "32", "1;31", "33", "2", bold};
    return codes[static_cast<std::size_t>(tone)];
  }

  void paint(std::string_view text, std::string_view code) {
    if (style_.colour && !code.empty() && !text.empty()) {
      out_ += fmt::format("\x1b[{}m{}\x1b[0m", code, text);
    } else {
      out_ += text;
    }
  }

  void paragraph(const std::string& text, std::string_view code) {
    const std::string safe = escape_terminal(text);
    for (std::string_view rest = safe; !rest.empty(); out_ += '\n') {
      paint(take_line(rest, style_.width > 0 ? style_.width : prose_width), code);
    }
  }

  bool fits(const std::vector<std::size_t>& widths) const {
    const std::size_t total = std::reduce(widths.begin(), widths.end());
    return style_.width == 0 || total + column_gap * (widths.size() - 1) <= style_.width;
  }

  std::optional<Section> without_a_minor_column(const Section& section,
                                                const std::vector<std::size_t>& widths) const {
    const Row& columns = section.columns;
    const auto minor =
        std::ranges::find(columns.rbegin(), columns.rend(), Tone::muted, &Cell::tone);
    if (fits(widths) || minor == columns.rend()) return std::nullopt;
    const auto index = columns.rend() - minor - 1;
    Section slimmer = section;
    slimmer.alignment.erase(slimmer.alignment.begin() + index);
    slimmer.columns.erase(slimmer.columns.begin() + index);
    for (Row& cells : slimmer.rows) cells.erase(cells.begin() + index);
    return slimmer;
  }

  // Narrows the columns of words, widest first. Numbers never wrap.
  std::vector<std::size_t> column_widths(const Section& section) const {
    std::vector<std::size_t> widths(section.columns.size());
    const auto measure = [&](const Row& row) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        widths[i] =
            std::clamp(display_width(escape_terminal(row[i].text)), widths[i], widest_column);
      }
    };
    measure(section.columns);
    std::ranges::for_each(section.rows, measure);
    if (style_.width == 0) return widths;

    std::vector<std::size_t> narrowed = widths;
    for (std::size_t cap = widest_column; cap >= narrowest_wrapped_column; --cap) {
      for (std::size_t i = 0; i < widths.size(); ++i) {
        if (!section.is_right_aligned(i)) narrowed[i] = std::min(narrowed[i], cap);
      }
      if (fits(narrowed)) return narrowed;
    }
    for (std::size_t& width : widths) width = std::min(width, (style_.width - column_gap) / 2);
    return widths;
  }

  // A table that is still too wide goes on below, with its first column repeated.
  void table(const Section& section) {
    const std::vector<std::size_t> widths = column_widths(section);
    if (const auto slimmer = without_a_minor_column(section, widths)) return table(*slimmer);
    std::size_t next = 1;
    do {
      if (next > 1) out_ += '\n';
      std::vector<std::size_t> shown = {0};
      for (std::size_t used = widths[0]; next < widths.size(); shown.push_back(next++)) {
        used += column_gap + widths[next];
        if (style_.width > 0 && used > style_.width && shown.size() > 1) break;
      }
      row(section, section.columns, shown, widths);
      for (const Row& cells : section.rows) row(section, cells, shown, widths);
    } while (next < widths.size());
  }

  void row(const Section& section, const Row& cells, const std::vector<std::size_t>& shown,
           const std::vector<std::size_t>& widths) {
    std::vector<std::string> safe;
    safe.reserve(shown.size());
    for (const std::size_t column : shown) safe.push_back(escape_terminal(cells[column].text));
    std::vector<std::string_view> rests(safe.begin(), safe.end());
    while (!std::ranges::all_of(rests, [](std::string_view rest) { return rest.empty(); })) {
      for (std::size_t i = 0; i < shown.size(); ++i) {
        const std::size_t column = shown[i];
        const std::string_view line = take_line(rests[i], widths[column]);
        const std::size_t padding = widths[column] - std::min(display_width(line), widths[column]);
        const std::size_t before = section.is_right_aligned(column) ? padding : 0;
        out_.append(before, ' ');
        paint(line, &cells == &section.columns ? bold : colour_of(cells[column].tone));
        out_.append(padding - before + column_gap, ' ');
      }
      out_.erase(out_.find_last_not_of(' ') + 1);
      out_ += '\n';
    }
  }

  TextStyle style_;
  std::string out_;
};

}  // namespace

std::size_t terminal_columns(int descriptor) {
  winsize size{};
  ioctl(descriptor, TIOCGWINSZ, &size);
  return size.ws_col > 0 ? size.ws_col : 80;
}

TextStyle text_style_for(const std::string& path) {
  if ((!path.empty() && path != "-") || isatty(STDOUT_FILENO) == 0) return {};
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return {.width = std::max<std::size_t>(terminal_columns(STDOUT_FILENO), 20),
          .colour = (no_colour == nullptr || *no_colour == '\0') &&
                    (terminal == nullptr || std::string_view(terminal) != "dumb")};
}

std::string render_text(const Document& document, TextStyle style) {
  return TextWriter(style).write(document);
}

}  // namespace tickbench
