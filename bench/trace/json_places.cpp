#include "trace/json_places.hpp"

#include <algorithm>
#include <concepts>
#include <set>
#include <string>
#include <vector>

#include "support/json_input.hpp"

namespace tickbench::trace {
namespace {

struct Container {
  std::size_t path_size;
  std::size_t items = 0;
  std::set<std::string_view> keys{};
  bool is_array = false;
};

// The offset of the first key or array item for which `wanted(path, is_repeated_key, offset)`
// holds.
template <std::predicate<std::string_view, bool, std::size_t> Test>
std::optional<std::size_t> find_member(std::string_view json, Test wanted) {
  std::vector<Container> open;
  std::string path;
  bool member_is_next = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c <= ' ' && c >= 0) continue;
    const std::size_t end = c == '"' ? end_of_string(json, at) : at;
    if (c == ']' || c == '}') {
      open.pop_back();
    } else if (member_is_next) {
      Container& parent = open.back();
      path.resize(parent.path_size);
      bool repeated = false;
      if (parent.is_array) {
        path += '[' + std::to_string(parent.items++) + ']';
      } else {
        const std::string_view key = json.substr(at + 1, end - at - 1);
        repeated = !parent.keys.insert(key).second;
        path.append(open.size() > 1 ? "." : "").append(key);
      }
      if (wanted(path, repeated, at)) return at;
    }
    if (c == '[' || c == '{') open.push_back({.path_size = path.size(), .is_array = c == '['});
    member_is_next = c == '[' || c == '{' || c == ',';
    at = end;
  }
  return std::nullopt;
}

// The end of the list or object at `start`. Tells `closed` of it and of each one inside.
template <std::invocable<std::size_t, std::size_t> Closed>
std::size_t pass_container(std::string_view json, std::size_t start, Closed closed) {
  std::size_t at = start + 1;
  while (json[at] != ']' && json[at] != '}') {
    if (json[at] == '[' || json[at] == '{') {
      at = pass_container(json, at, closed);
    } else {
      at = (json[at] == '"' ? end_of_string(json, at) : at) + 1;
    }
  }
  closed(start, at + 1);
  return at + 1;
}

}  // namespace

JsonText::JsonText(std::string_view json) : text_(json) {
  constexpr std::size_t long_bytes = 256;
  if (at(start()) != '[' && at(start()) != '{') return;
  pass_container(json, start(), [this](std::size_t first, std::size_t end) {
    if (end - first > long_bytes) long_values_.emplace_back(first, end);
  });
  std::ranges::sort(long_values_);
}

std::size_t JsonText::start() const { return text_.find_first_not_of(" \t\r\n\xEF\xBB\xBF"); }

std::size_t JsonText::end_of(std::size_t value) const {
  if (at(value) == '"') return end_of_string(text_, value) + 1;
  if (at(value) != '[' && at(value) != '{') {
    return std::min(text_.find_first_of(",]} \t\r\n", value), text_.size());
  }
  const auto known = std::ranges::partition_point(
      long_values_, [value](const auto& other) { return other.first < value; });
  if (known != long_values_.end() && known->first == value) return known->second;
  return pass_container(text_, value, [](std::size_t, std::size_t) {});
}

std::string_view JsonText::value_at(std::size_t offset) const {
  return text_.substr(offset, end_of(offset) - offset);
}

std::optional<std::size_t> JsonText::first_in(std::size_t container) const {
  const std::size_t next = text_.find_first_not_of(",: \t\r\n", container + 1);
  return at(next) == ']' || at(next) == '}' ? std::nullopt : std::optional(next);
}

std::optional<std::size_t> JsonText::after(std::size_t value) const {
  return first_in(end_of(value) - 1);
}

std::string path_at(std::string_view json, std::size_t offset) {
  std::string found;
  find_member(json, [&](std::string_view path, bool, std::size_t at) {
    if (at == offset) found = path;
    return at >= offset;
  });
  return found;
}

std::optional<std::size_t> offset_of(std::string_view json, std::string_view path) {
  return find_member(json,
                     [&](std::string_view other, bool, std::size_t) { return other == path; });
}

std::optional<std::size_t> offset_of_repeated_key(std::string_view json) {
  return find_member(json, [](std::string_view, bool repeated, std::size_t) { return repeated; });
}

}  // namespace tickbench::trace
