// How deep the stack is under a task must not depend on how many ran before it.
#include <array>
#include <cstdint>

#include <tick/node_loop.hpp>

#include "matrix.hpp"
#include "support/typed_loop_test.hpp"

namespace tick::testing {
namespace {

constexpr std::size_t buffer_bytes = 64 << 10;

[[gnu::noinline]] void note_depth(std::vector<std::uintptr_t>& depths, void* buffer) {
  asm volatile("" : : "r"(buffer) : "memory");
  depths.push_back(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
}

template <std::size_t Bytes>
auto task_with_buffer(std::vector<std::uintptr_t>& depths) {
  return [&depths] {
    std::array<char, Bytes> buffer;
    note_depth(depths, &buffer);
  };
}

TEST(Stack, HoldsTheLocalsOfOneTaskAtATime) {
  namespace matrix = tickbench::matrix;
  matrix::for_each(matrix::queues, []<class Queue>(std::string_view name) {
    NodeLoop<Queue, VirtualClock> loop;
    std::vector<std::uintptr_t> depths;
    const auto queue_everywhere = [&](auto task) {
      for (int count = 0; count < 300; ++count) {
        loop.next_tick(task), loop.queue_microtask(task), loop.set_immediate(task);
      }
    };
    queue_everywhere(task_with_buffer<buffer_bytes>(depths));
    queue_everywhere(task_with_buffer<500>(depths));
    loop.run();
    ASSERT_EQ(depths.size(), 1800U);
    const auto [deepest, shallowest] = std::ranges::minmax(depths);
    EXPECT_LT(shallowest - deepest, buffer_bytes * 3 / 2) << name;
  });
}

}  // namespace
}  // namespace tick::testing
