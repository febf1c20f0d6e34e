#include "support/files.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace tickbench {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail(std::string_view action, const std::string& path, int error = errno) {
  throw std::system_error(error, std::generic_category(),
                          fmt::format("cannot {} {}", action, path));
}

std::string utf8_from_utf16(std::string& bytes, const std::string& path) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t from_left = bytes.size();
  std::size_t to_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &from_left, &to, &to_left);
  iconv_close(converter);
  if (from_left != 0) throw std::runtime_error(path + ": broken UTF-16 text; save it as UTF-8");
  text.resize(text.size() - to_left);
  return text;
}

bool is_written_in_place(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

fs::path link_target(const std::string& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  if (error) fail("write", path, error.value());
  return target;
}

void write_all(std::FILE* file, const Pieces& content, const std::string& path) {
  if (file == nullptr) fail("write", path);
  content([&](std::string_view piece) {
    if (std::fwrite(piece.data(), 1, piece.size(), file) != piece.size()) fail("write", path);
  });
  if (std::fflush(file) != 0) fail("write", path);
}

}  // namespace

std::string read_text_file(const std::string& path, std::size_t max_bytes) {
  const File file(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"));
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) fail("read", path);
  const auto check_size = [&](std::size_t size) {
    if (size <= max_bytes) return;
    throw std::runtime_error(fmt::format("{}: larger than the limit of {:g} MiB", path,
                                         static_cast<double>(max_bytes) / (1 << 20)));
  };
  check_size(static_cast<std::size_t>(status.st_size));

  std::string text;
  text.reserve(static_cast<std::size_t>(status.st_size));
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    check_size(text.size() + count);
    text.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) fail("read", path);

  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return utf8_from_utf16(text, path);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

bool is_standard_output(const std::string& path) {
  struct stat named {};
  struct stat output {};
  return path.empty() || path == "-" ||
         (stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
          named.st_dev == output.st_dev && named.st_ino == output.st_ino);
}

void check_writable(const std::string& path) {
  if (is_standard_output(path)) return;
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail("write", path);
  if (is_written_in_place(path)) return;
  const fs::path target = link_target(path);
  if (fs::is_directory(target)) fail("write", path, EISDIR);
  // Only creating a file tells: root passes access() in folders such as /proc.
  std::string probe = (target.parent_path() / ".tickbench-XXXXXX").string();
  const int descriptor = mkstemp(probe.data());
  if (descriptor < 0) fail("write", path);
  close(descriptor);
  unlink(probe.c_str());
}

void write_file(const std::string& path, std::string_view content) {
  write_file(path, [content](const WritePiece& write) { write(content); });
}

void write_file(const std::string& path, const Pieces& content) {
  if (is_standard_output(path)) return write_all(stdout, content, "standard output");
  check_writable(path);
  if (is_written_in_place(path)) {
    return write_all(File(std::fopen(path.c_str(), "wb")).get(), content, path);
  }
  const fs::path target = link_target(path);
  const fs::path draft = target.parent_path() / fmt::format(".tickbench-{}.tmp", getpid());
  const File file(std::fopen(draft.c_str(), "wbx"));
  if (!file) fail("write", path);
  try {
    if (fs::exists(target)) fs::permissions(draft, fs::status(target).permissions());
    write_all(file.get(), content, path);
    if (fsync(fileno(file.get())) != 0) fail("write", path);
    fs::rename(draft, target);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

void check_distinct(const std::string& output, const std::string& input) {
  std::error_code ignored;
  if (fs::is_regular_file(input, ignored) && fs::equivalent(output, input, ignored)) {
    throw std::runtime_error(output + " is also an input; write to another file");
  }
}

}  // namespace tickbench
