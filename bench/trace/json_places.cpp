#include "trace/json_places.hpp"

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

// The offset of the first key or array item for which `wanted(path, is_repeated_key)` holds.
template <std::predicate<std::string_view, bool> Test>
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
      if (wanted(path, repeated)) return at;
    }
    if (c == '[' || c == '{') open.push_back({.path_size = path.size(), .is_array = c == '['});
    member_is_next = c == '[' || c == '{' || c == ',';
    at = end;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::size_t> offset_of(std::string_view json, std::string_view path) {
  return find_member(json, [&](std::string_view other, bool) { return other == path; });
}

std::optional<std::size_t> offset_of_repeated_key(std::string_view json) {
  return find_member(json, [](std::string_view, bool repeated) { return repeated; });
}

}  // namespace tickbench::trace
