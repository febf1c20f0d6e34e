#include "support/temporary_folder.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <set>
#include <string>
#include <system_error>
#include <vector>

namespace tickbench {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> living_folders;

// Chromium puts a socket 62 characters below, and a socket's whole name may have 107. It and Node
// also turn the paths of scripts into URLs.
bool suits_every_program(const std::string& folder) {
  constexpr std::size_t longest = 40;
  return folder.size() <= longest && std::ranges::all_of(folder, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-';
         });
}

std::vector<std::string> places_to_try() {
  std::vector<std::string> places{"/tmp", "/var/tmp", "/dev/shm"};
  if (const char* chosen = std::getenv("TMPDIR")) {
    std::error_code error;
    const std::string place = fs::canonical(chosen, error);
    if (!error) places.insert(suits_every_program(place) ? places.begin() : places.end(), place);
  }
  return places;
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  for (std::string& name : places_to_try()) {
    if (mkdtemp(name.append("/tickbench-XXXXXX").data()) == nullptr) continue;
    path_ = name;
    living_folders.insert(path_);
    return;
  }
  throw std::system_error(errno, std::generic_category(),
                          "cannot make a temporary folder; set TMPDIR to a writable one");
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  living_folders.erase(path_);
}

void TemporaryFolder::remove_every_one() {
  std::error_code ignored;
  for (const fs::path& folder : living_folders) fs::remove_all(folder, ignored);
}

}  // namespace tickbench
