// Clocks, memory, cores and sockets, as the workloads need them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <thread>
#include <vector>

namespace tickbench {

inline std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Keeps the core busy.
inline void spin_for(std::chrono::nanoseconds duration) {
  const std::int64_t end = now_ns() + duration.count();
  while (now_ns() < end) {
  }
}

/// What one call of now_ns() takes: the floor under every latency.
double clock_cost_ns();
std::int64_t thread_cpu_ns();

/// Growth of the process's resident memory since construction.
class MemoryGrowth {
 public:
  /// First has malloc return what it holds free, which would otherwise hide growth.
  MemoryGrowth();
  double bytes() const;

 private:
  double start_;
};

/// Pins the calling thread to a core for as long as this lives, and starts threads on the others.
class Cores {
 public:
  Cores();
  Cores(const Cores&) = delete;
  Cores& operator=(const Cores&) = delete;
  ~Cores();

  std::size_t count() const { return allowed_.size(); }
  std::jthread start(std::size_t number, std::function<void()> body) const;

 private:
  std::vector<int> allowed_;
};

/// TCP connections on loopback. The server's ends do not block; the clients' ends do.
class Connections {
 public:
  /// Skips the row if the descriptor limit is too low.
  explicit Connections(std::size_t count);

  int client(std::size_t number) const { return sockets_.all[1 + 2 * number]; }
  int server(std::size_t number) const { return sockets_.all[2 + 2 * number]; }

 private:
  struct Sockets {
    std::vector<int> all;  // The listener, then each client and its server.
    ~Sockets();
  };
  int keep(int socket);

  Sockets sockets_;
};

inline constexpr std::size_t kReadBytes = 4096;

/// One read of at most kReadBytes, empty if there is nothing. Valid until this thread's next.
std::string_view receive_bytes(int socket);
/// A failure shows as a lost reply.
void send_bytes(int socket, std::string_view bytes);

}  // namespace tickbench
