// The rows of tickbench-tick, in several files so that they compile side by side.
#pragma once

#include <string>

#include <tick/deque_queue.hpp>
#include <tick/intrusive_queue.hpp>
#include <tick/lock_free_queue.hpp>
#include <tick/ring_queue.hpp>

namespace tickbench {

/// Calls add.operator()<Queue>(name) for each queue, with `prefix` before the queue's name.
void for_each_queue(const std::string& prefix, auto add) {
  add.template operator()<tick::RingQueue>(prefix + "ring");
  add.template operator()<tick::IntrusiveQueue>(prefix + "intrusive");
  add.template operator()<tick::LockFreeQueue>(prefix + "lockfree");
  add.template operator()<tick::DequeQueue>(prefix + "deque");
}

void add_queues();
void add_default_loop();
void add_node_loops();
void add_legacy_loops();
void add_browser_loops();
void add_variants();

}  // namespace tickbench
