#include "results/repair.hpp"

#include <strings.h>

#include <boost/locale/utf.hpp>
#include <string_view>

#include "support/json_input.hpp"

namespace tickbench::results {
namespace {

using namespace std::string_view_literals;
namespace utf = boost::locale::utf;

// Byte B stands in as U+10FE00 + B: in UTF-8 this prefix, then B's upper two and lower six bits.
constexpr std::string_view stand_in_prefix = "\xF4\x8F";
constexpr unsigned char stand_in_block = 0xB8;

class Repair {
 public:
  explicit Repair(std::string text) : text_(std::move(text)) {}

  std::string run() && {
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] == '"') {
        at = string_at(at);
      } else if (text_[at] == ':' || text_[at] == ',' || text_[at] == '[') {
        value_after(at);
      }
    }
    return std::move(copied_ == 0 ? text_ : repaired_.append(text_, copied_));
  }

 private:
  void replace(std::size_t at, std::size_t length, std::string_view replacement) {
    repaired_.append(text_, copied_, at - copied_).append(replacement);
    copied_ = at + length;
  }

  // Returns the offset of the closing quote.
  std::size_t string_at(std::size_t quote) {
    const std::size_t end = end_of_string(text_, quote);
    for (std::size_t at = quote + 1; at < end; ++at) {
      const auto byte = static_cast<unsigned char>(text_[at]);
      // A line break is always escaped, so a bare one means that a quote is missing.
      if ((byte >= ' ' && byte < 0x80) || byte == '\n') continue;
      const char* next = &text_[at];
      const auto code = utf::utf_traits<char>::decode(next, text_.c_str() + end);
      if (byte >= 0x80 && code != utf::illegal && code != utf::incomplete) {
        at = static_cast<std::size_t>(next - text_.data()) - 1;
      } else {
        replace(at, 1,
                std::string(stand_in_prefix) + static_cast<char>(stand_in_block | byte >> 6) +
                    static_cast<char>(0x80 | (byte & 0x3F)));
      }
    }
    return end;
  }

  void value_after(std::size_t separator) {
    std::size_t start = separator + 1;
    while (text_[start] > '\0' && text_[start] <= ' ') ++start;
    const std::size_t word = start + (text_[start] == '-' ? 1 : 0);
    if (text_[word] < 'A') return;
    for (const std::string_view spelling : {"infinity"sv, "inf"sv, "nan(ind)"sv, "nan"sv}) {
      if (strncasecmp(&text_[word], spelling.data(), spelling.size()) != 0) continue;
      return replace(start, word - start + spelling.size(), "null");
    }
  }

  std::string text_, repaired_;
  std::size_t copied_ = 0;  // How much of the text is in `repaired_`.
};

}  // namespace

std::string repair_json(std::string text) { return Repair(std::move(text)).run(); }

void restore_bytes(std::string& text) {
  std::size_t from = text.find(stand_in_prefix);
  if (from == std::string::npos) return;
  std::size_t to = from;
  for (; from < text.size(); ++to) {
    const std::string_view next = std::string_view(text).substr(from, 4);
    const bool stands_in =
        next.size() == 4 && next.starts_with(stand_in_prefix) && (next[2] & 0xFC) == stand_in_block;
    text[to] = stands_in ? static_cast<char>((next[2] & 3) << 6 | (next[3] & 0x3F)) : next[0];
    from += stands_in ? 4 : 1;
  }
  text.resize(to);
}

}  // namespace tickbench::results
