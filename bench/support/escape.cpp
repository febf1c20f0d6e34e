#include "support/escape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <initializer_list>
#include <utility>

namespace tickbench {
namespace {

namespace utf = boost::locale::utf;

std::string replace_each(std::string_view text,
                         std::initializer_list<std::pair<char, std::string_view>> replacements) {
  std::string out;
  out.reserve(text.size());
  for (const char c : text) {
    const auto* match =
        std::ranges::find(replacements, c, &std::pair<char, std::string_view>::first);
    if (match == replacements.end()) {
      out += c;
    } else {
      out += match->second;
    }
  }
  return out;
}

bool is_alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

bool steers_the_display(utf::code_point c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

std::string escape_terminal(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  std::string out;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const char* start = at;
    const utf::code_point c = utf::utf_traits<char>::decode(at, end);
    if (c == utf::illegal || c == utf::incomplete) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
      at = start + 1;
    } else if (!steers_the_display(c)) {
      out.append(start, at);
    } else if (c == '\n' || c == '\t') {
      out += c == '\n' ? "\\n" : "\\t";
    } else {
      out += c < 0x80 ? fmt::format("\\x{:02x}", c) : fmt::format("\\u{:04x}", c);
    }
  }
  return out;
}

std::string escape_html(std::string_view text) {
  return replace_each(
      text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}});
}

std::string escape_json_in_script(std::string_view json) {
  return replace_each(json, {{'<', "\\u003c"}});
}

std::string escape_markdown(std::string_view text) {
  const std::string line = escape_terminal(text);
  std::string out;
  for (std::size_t i = 0; i < line.size(); ++i) {
    // An underscore inside a word is never emphasis, and benchmark names are full of them.
    const bool inside_word = i > 0 && i + 1 < line.size() && is_alphanumeric(line[i - 1]) &&
                             is_alphanumeric(line[i + 1]);
    if (is_one_of(line[i], "\\`*[]<>|~&#$@") || (line[i] == '_' && !inside_word)) out += '\\';
    out += line[i];
  }
  return out;
}

std::string escape_csv(std::string_view text) {
  std::string field = escape_terminal(text);
  const std::size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos && is_one_of(field[first], "=+-@")) field.insert(0, "'");
  if (field.find_first_of("\",;") == std::string::npos) return field;
  return '"' + replace_each(field, {{'"', "\"\""}}) + '"';
}

std::string escape_shell(std::string_view text) {
  const auto is_plain = [](char c) { return is_alphanumeric(c) || is_one_of(c, "_-./:,+"); };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return '\'' + replace_each(text, {{'\'', "'\\''"}}) + '\'';
}

std::string escape_regex(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (is_one_of(c, "\\^$.|?*+()[{")) out += '\\';
    out += c;
  }
  return out;
}

}  // namespace tickbench
