#pragma once

#include <filesystem>

namespace tickbench {

/// A private folder, removed with all that it holds when this goes. It is under TMPDIR, unless that
/// is unusable, too long for the name of a socket, or has characters that a URL would escape.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

  /// For a program that ends without running its destructors.
  static void remove_every_one();

 private:
  std::filesystem::path path_;
};

}  // namespace tickbench
