// The fuzz target on seeded input, so that every build runs it.
#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

// The target aborts on a broken rule.
TEST(RandomCalls, KeepTheContract) {
  std::mt19937 random(1);
  for (int program = 0; program < 2000; ++program) {
    std::vector<std::uint8_t> input(random() % 400);
    for (std::uint8_t& byte : input) byte = static_cast<std::uint8_t>(random());
    ASSERT_EQ(LLVMFuzzerTestOneInput(input.data(), input.size()), 0);
  }
}

}  // namespace
