#include "workloads/machine.hpp"

#include <malloc.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <ctime>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <system_error>

#include "workloads/trial.hpp"

namespace tickbench {
namespace {

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

// From smaps_rollup, which counts pages; statm reports an estimate.
double resident_bytes() {
  std::ifstream rollup("/proc/self/smaps_rollup");
  for (std::string word; rollup >> word;) {
    if (double kibibytes = 0; word == "Anonymous:" && rollup >> kibibytes) return kibibytes * 1024;
  }
  Trial::skip("cannot read /proc/self/smaps_rollup");
}

void pin(pthread_t thread, std::span<const int> cores) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int core : cores) CPU_SET(core, &set);
  pthread_setaffinity_np(thread, sizeof set, &set);
}

void allow_descriptors(std::size_t count) {
  constexpr std::size_t kOthers = 64;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (limit.rlim_max < count + kOthers) {
    Trial::skip("needs " + std::to_string(count + kOthers) + " descriptors; raise ulimit -Hn");
  }
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

double clock_cost_ns() {
  constexpr int kReads = 1000;
  constexpr int kTries = 5;
  std::int64_t fastest = INT64_MAX;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const std::int64_t start = now_ns();
    for (int read = 1; read < kReads; ++read) now_ns();
    fastest = std::min(fastest, now_ns() - start);
  }
  return static_cast<double>(fastest) / kReads;
}

std::int64_t thread_cpu_ns() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

MemoryGrowth::MemoryGrowth() {
  malloc_trim(0);
  start_ = resident_bytes();
}

double MemoryGrowth::bytes() const { return std::max(0.0, resident_bytes() - start_); }

Cores::Cores() {
  cpu_set_t set;
  checked(sched_getaffinity(0, sizeof set, &set), "sched_getaffinity");
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) allowed_.push_back(core);
  }
  pin(pthread_self(), {allowed_.data(), 1});
}

Cores::~Cores() { pin(pthread_self(), allowed_); }

std::jthread Cores::start(std::size_t number, std::function<void()> body) const {
  const int core = allowed_[count() == 1 ? 0 : 1 + number % (count() - 1)];
  // The thread starts on our core, where it might wait behind us, so we move it before it begins.
  auto moved = std::make_shared<std::atomic<bool>>(false);
  std::jthread thread([moved, body = std::move(body)] {
    moved->wait(false);
    body();
  });
  pin(thread.native_handle(), {&core, 1});
  *moved = true;
  moved->notify_one();
  return thread;
}

Connections::Connections(std::size_t count) {
  allow_descriptors(2 * count);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t length = sizeof address;
  const int listener = keep(socket(AF_INET, SOCK_STREAM, 0));
  checked(bind(listener, generic, length), "bind");
  checked(listen(listener, SOMAXCONN), "listen");
  checked(getsockname(listener, generic, &length), "getsockname");
  for (std::size_t made = 0; made < count; ++made) {
    checked(connect(keep(socket(AF_INET, SOCK_STREAM, 0)), generic, length), "connect");
    keep(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK));
  }
}

int Connections::keep(int socket) {
  sockets_.all.push_back(checked(socket, "socket"));
  constexpr int kOn = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &kOn, sizeof kOn);
  // Closing with a reset leaves no TIME_WAIT behind, so repeated runs keep their ports.
  constexpr linger kReset{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket, SOL_SOCKET, SO_LINGER, &kReset, sizeof kReset);
  return socket;
}

Connections::Sockets::~Sockets() {
  for (const int socket : all) close(socket);
}

std::string_view receive_bytes(int socket) {
  thread_local std::array<char, kReadBytes> buffer;
  const ssize_t count = recv(socket, buffer.data(), buffer.size(), 0);
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

void send_bytes(int socket, std::string_view bytes) {
  send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

}  // namespace tickbench
