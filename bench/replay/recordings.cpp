#include "replay/recordings.hpp"

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "embedded/replay_eslint.hpp"
#include "embedded/replay_express.hpp"
#include "embedded/replay_fastify.hpp"

namespace tickbench::replay {
namespace {

std::map<std::string_view, std::string_view> shipped() {
  return {{"replay_express", embedded::replay_express},
          {"replay_fastify", embedded::replay_fastify},
          {"replay_eslint", embedded::replay_eslint}};
}

std::map<std::string_view, std::string> paths() {
  std::map<std::string_view, std::string> found;
  for (int number = 0;; ++number) {
    const char* value =
        std::getenv((std::string(recording_variable) + std::to_string(number)).c_str());
    if (value == nullptr) return found;
    const std::string_view text = value;
    const std::size_t slash = text.find('/');
    found.emplace(text.substr(0, slash), text.substr(slash + 1));
  }
}

}  // namespace

std::vector<std::string> added_workloads() {
  std::vector<std::string> names;
  for (const auto& [name, path] : paths()) {
    if (!shipped().contains(name)) names.emplace_back(name);
  }
  return names;
}

PartReader open_recording(std::string_view workload) {
  if (const auto given = paths(); given.contains(workload)) {
    const std::string& path = given.at(workload);
    return {std::make_unique<std::ifstream>(path, std::ios::binary), path};
  }
  return {std::make_unique<std::istringstream>(std::string(shipped().at(workload))),
          std::string(workload)};
}

}  // namespace tickbench::replay
