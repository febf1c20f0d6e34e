#include "support/system.hpp"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>
#include <vector>

namespace tick::testing {
namespace {

void check(long result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
}

/// A field of /proc/self/statm.
std::size_t memory_bytes(int field) {
  std::ifstream statm("/proc/self/statm");
  std::size_t pages = 0;
  for (int index = 0; index <= field; ++index) statm >> pages;
  return pages * static_cast<std::size_t>(getpagesize());
}

void filter_system_calls(std::initializer_list<unsigned> listed, unsigned if_listed,
                         unsigned otherwise) {
  // Static, because freeing it under the filter could need a system call.
  static std::vector<sock_filter> code;
  code = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const unsigned call : listed) {
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    code.push_back(BPF_STMT(BPF_RET | BPF_K, if_listed));
  }
  code.push_back(BPF_STMT(BPF_RET | BPF_K, otherwise));
  const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
  check(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
  check(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), "seccomp");
}

}  // namespace

SocketPair::SocketPair() {
  int ends[2];
  check(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends), "socketpair");
  near = ends[0];
  far = ends[1];
}

SocketPair::~SocketPair() {
  close(near);
  close(far);
}

void SocketPair::send(const std::string& text) const {
  check(write(far, text.data(), text.size()), "write");
}

std::string SocketPair::receive() const {
  char buffer[256];
  const ssize_t count = read(near, buffer, sizeof(buffer));
  check(count, "read");
  return {buffer, static_cast<std::size_t>(count)};
}

void SocketPair::fill() const {
  const std::string block(65536, 'x');
  while (write(near, block.data(), block.size()) > 0) continue;
}

void SocketPair::hang_up() { close(std::exchange(far, -1)); }

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  check(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time), "clock_gettime");
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::size_t resident_bytes() { return memory_bytes(1); }

std::size_t open_descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

void refuse_io_uring() {
  filter_system_calls({SYS_io_uring_setup}, SECCOMP_RET_ERRNO | EPERM, SECCOMP_RET_ALLOW);
}

void refuse_membarrier() {
  filter_system_calls({SYS_membarrier}, SECCOMP_RET_ERRNO | EPERM, SECCOMP_RET_ALLOW);
}

void forbid_system_calls() {
  filter_system_calls({SYS_brk, SYS_mmap, SYS_munmap, SYS_madvise, SYS_sigaltstack,
                       SYS_clock_gettime, SYS_exit_group},
                      SECCOMP_RET_ALLOW, SECCOMP_RET_KILL_PROCESS);
}

void allow_only_this_much_more_address_space(std::size_t bytes) {
  const rlim_t cap = memory_bytes(0) + bytes;
  const rlimit limit{cap, cap};
  check(setrlimit(RLIMIT_AS, &limit), "setrlimit");
}

void exit_with(bool passed) {
  for (;;) syscall(SYS_exit_group, passed ? 0 : 1);
}

}  // namespace tick::testing
