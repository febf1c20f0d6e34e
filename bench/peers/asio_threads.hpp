#pragma once

namespace tickbench {

/// Adds Asio's cross-thread rows.
void add_asio_threads();

}  // namespace tickbench
