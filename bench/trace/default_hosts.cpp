#include "trace/loop_host.hpp"

namespace tickbench::trace {

std::unique_ptr<Host> make_default_host(LoopKind loop, LoopListener& listener) {
  return host_on<tick::RingQueue>(loop, listener);
}

}  // namespace tickbench::trace
