#pragma once

#include <functional>
#include <string_view>

#include "workloads/harness/connections.hpp"

namespace tickbench {

/// A C loop's watcher for one socket, and what to do with the bytes.
template <class Handle>
struct SocketReader {
  int socket;
  std::function<void(std::string_view)> on_bytes;
  Handle handle{};

  static void read(void* self) {
    const auto& reader = *static_cast<SocketReader*>(self);
    if (const auto bytes = receive_bytes(reader.socket); !bytes.empty()) reader.on_bytes(bytes);
  }
};

}  // namespace tickbench
