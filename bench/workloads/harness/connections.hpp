#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace tickbench {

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

inline constexpr std::size_t read_bytes = 4096;

/// One read of at most read_bytes, empty if there is nothing. Valid until this thread's next.
std::string_view receive_bytes(int socket);
/// A failure shows as a lost reply.
void send_bytes(int socket, std::string_view bytes);

}  // namespace tickbench
