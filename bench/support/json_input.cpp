#include "support/json_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "support/escape.hpp"

namespace tickbench {
namespace {

constexpr auto npos = std::string_view::npos;

// The parser's messages open with its own codes and positions, and can quote a whole token.
std::string plain_cause(std::string_view message) {
  for (const std::string_view lead : {"] ", " - "}) {
    if (const std::size_t at = message.find(lead); at != npos) {
      message.remove_prefix(at + lead.size());
    }
  }
  return escape_terminal(
      message.substr(0, std::min<std::size_t>(message.find("; last read"), 200)));
}

std::string_view hint_for(std::string_view text, std::size_t offset, std::string_view cause) {
  const std::string_view rest = text.substr(offset);
  const std::size_t before = text.substr(0, offset).find_last_not_of(" \t\r\n");
  const std::size_t number = text.substr(0, offset).find_last_not_of("0123456789");
  if (text.substr(0, 4).find('\0') != npos) return " (UTF-16 or binary? Save it as UTF-8)";
  if (cause.find("UTF-8") != npos) return " (save the file as UTF-8)";
  if (rest.starts_with("\xE2\x80\x9C") || rest.starts_with("\xE2\x80\x9D") ||
      rest.starts_with('\'')) {
    return " (JSON needs straight double quotes)";
  }
  if (rest.starts_with("\xC2\xA0")) return " (this is a no-break space)";
  if (rest.starts_with('/')) return " (JSON has no comments)";
  if (before != npos && text[before] == ',' && (rest.starts_with(']') || rest.starts_with('}'))) {
    return " (remove the comma before it)";
  }
  if (cause.starts_with("unexpected number") && number != npos && text[number] == ',') {
    return " (a comma inside a number? Write the file in the C locale)";
  }
  return "";
}

}  // namespace

std::size_t end_of_string(std::string_view text, std::size_t quote) {
  for (std::size_t at = quote + 1; at < text.size(); ++at) {
    if (text[at] == '"') return at;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

std::runtime_error error_at(std::string_view text, std::size_t offset, const std::string& name,
                            std::string_view cause) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  const auto line = std::ranges::count(before, '\n') + 1;
  const std::size_t column = before.size() - line_start + 1;
  return std::runtime_error(fmt::format("{}: line {}, column {}: {}", name, line, column, cause));
}

std::runtime_error syntax_error(std::string_view text, std::size_t bytes_read,
                                const std::string& name, std::string_view parser_message) {
  const std::size_t last = text.find_last_not_of(" \t\r\n");
  if (last == npos) return std::runtime_error(name + ": the file is empty");
  if (bytes_read > text.size()) {
    return error_at(text, last + 1, name, "the file ends early, in the middle of its JSON");
  }
  const std::size_t offset = std::max<std::size_t>(bytes_read, 1) - 1;
  const std::string cause = plain_cause(parser_message);
  return error_at(text, offset, name,
                  fmt::format("not valid JSON: {}{}", cause, hint_for(text, offset, cause)));
}

void check_depth(std::string_view text, const std::string& name, std::size_t max_depth) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') at = end_of_string(text, at);
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if ((c == '[' || c == '{') && ++depth > max_depth) {
      throw error_at(text, at, name,
                     fmt::format("nested deeper than the limit of {} levels", max_depth));
    }
  }
}

void check_json(std::string_view text, const std::string& name, std::size_t max_depth) {
  check_depth(text, name, max_depth);
  try {
    std::ignore =
        nlohmann::json::parse(text, [](int, auto, auto&) { return false; });  // Keeps nothing.
  } catch (const nlohmann::json::parse_error& error) {
    throw syntax_error(text, error.byte, name, error.what());
  } catch (const nlohmann::json::out_of_range& error) {
    throw std::runtime_error(name + ": " + plain_cause(error.what()));
  }
}

}  // namespace tickbench
