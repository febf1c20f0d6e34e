#include "workloads/harness/connections.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string>
#include <system_error>

#include "workloads/harness/trial.hpp"

namespace tickbench {
namespace {

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

void allow_descriptors(std::size_t count) {
  constexpr std::size_t others = 64;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (limit.rlim_max < count + others) {
    Trial::skip("needs " + std::to_string(count + others) + " descriptors; raise ulimit -Hn");
  }
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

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
  constexpr int on = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  // Closing with a reset leaves no TIME_WAIT behind, so repeated runs keep their ports.
  constexpr linger reset{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  return socket;
}

Connections::Sockets::~Sockets() {
  for (const int socket : all) close(socket);
}

std::string_view receive_bytes(int socket) {
  thread_local std::array<char, read_bytes> buffer;
  const ssize_t count = recv(socket, buffer.data(), buffer.size(), 0);
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

void send_bytes(int socket, std::string_view bytes) {
  send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

}  // namespace tickbench
