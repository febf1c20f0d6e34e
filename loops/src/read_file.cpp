#include <tick/detail/io/read_file.hpp>

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "descriptor.hpp"

namespace tick::detail {

std::string read_whole_file(const std::string& path) {
  if (path.find('\0') != std::string::npos) {
    fail("open a path with a null character in it", EINVAL);
  }
  const std::string action = "open " + path;
  const std::string reading = "read " + path;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC), action);
  struct stat status {};
  if (fstat(file.get(), &status) != 0) fail(reading);
  // The size is only a hint: pipes and files under /proc report none.
  std::string contents(static_cast<std::size_t>(status.st_size) + 1, '\0');
  std::size_t filled = 0;
  for (;;) {
    if (filled == contents.size()) contents.resize(2 * filled + 4096);
    const ssize_t count = read(file.get(), contents.data() + filled, contents.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail(reading);
    filled += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
  contents.resize(filled);
  return contents;
}

}  // namespace tick::detail
