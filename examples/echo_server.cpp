// An echo server on loopback that hangs up on idle clients. On SIGTERM or SIGINT it stops
// accepting, echoes what it has been sent, hangs up and exits with 0.
// Usage: echo_server [PORT [IDLE_MS]]    Port 0, the default, picks a free one.
#include <arpa/inet.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>

#include <tick/node_loop.hpp>

namespace {

using Loop = tick::NodeLoop<>;
using std::chrono::milliseconds;

int check(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

tick::Promise<void> send_all(Loop& loop, tick::WatchHandle socket, std::span<const char> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket.fd, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno == EAGAIN) {
      co_await loop.writable(socket);
    } else {
      bytes = bytes.subspan(check(static_cast<int>(sent), "send"));
    }
  }
}

tick::Promise<void> serve(Loop& loop, int fd, milliseconds idle_limit, std::set<int>& clients) {
  clients.insert(fd);
  const tick::WatchHandle socket = loop.watch(fd);
  // Closing the watch rejects the co_await below, which ends the coroutine.
  const auto idle = loop.set_timeout([&loop, socket] { loop.close(socket); }, idle_limit);
  try {
    for (std::array<char, 2048> buffer;;) {
      co_await loop.readable(socket);
      const ssize_t count = recv(fd, buffer.data(), buffer.size(), 0);
      if (count < 0 && errno == EAGAIN) continue;
      if (count <= 0) break;
      loop.refresh(idle);
      co_await send_all(loop, socket, std::span(buffer).first(count));
    }
  } catch (const std::system_error& error) {
    std::fprintf(stderr, "dropped a client: %s\n", error.what());
  }
  clients.erase(fd);
  loop.clear(idle);
  loop.close(socket);
}

tick::Promise<void> accept_clients(Loop& loop, tick::WatchHandle listener, milliseconds idle_limit,
                                   std::set<int>& clients) try {
  for (;;) {
    co_await loop.readable(listener);
    const int client = accept4(listener.fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (client >= 0) {
      serve(loop, client, idle_limit, clients);
    } else if (errno == EMFILE || errno == ENFILE) {
      co_await loop.sleep(milliseconds(100));
    }
  }
} catch (const std::system_error& error) {
  if (error.code() != std::errc::operation_canceled) throw;
}

int listen_on_loopback(std::uint16_t port) {
  const int listener = check(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), "socket");
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t length = sizeof address;
  check(bind(listener, reinterpret_cast<sockaddr*>(&address), length), "bind");
  check(listen(listener, SOMAXCONN), "listen");
  check(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &length), "getsockname");
  std::printf("listening on 127.0.0.1:%d\n", ntohs(address.sin_port));
  std::fflush(stdout);
  return listener;
}

template <std::unsigned_integral Number>
Number parse(const char* text, const char* what) {
  Number number{};
  const auto [end, error] = std::from_chars(text, text + std::strlen(text), number);
  if (error != std::errc{} || *end != '\0') {
    throw std::invalid_argument(std::string("not a valid ") + what + ": " + text);
  }
  return number;
}

}  // namespace

int main(int argc, char** argv) try {
  const auto port = parse<std::uint16_t>(argc > 1 ? argv[1] : "0", "port");
  const milliseconds idle_limit(parse<std::uint32_t>(argc > 2 ? argv[2] : "30000", "time in ms"));
  std::set<int> clients;
  Loop loop;
  tick::WatchHandle listener;
  // Before the port is announced, so that no signal comes too early.
  for (const int signal : {SIGTERM, SIGINT}) {
    loop.on_signal(signal, [&] {
      loop.close(listener);
      for (const int client : clients) shutdown(client, SHUT_RD);
    });
  }
  listener = loop.watch(listen_on_loopback(port));
  accept_clients(loop, listener, idle_limit, clients);
  loop.run();
} catch (const std::exception& error) {
  std::fprintf(stderr, "echo_server: %s\n", error.what());
  return 2;
}
