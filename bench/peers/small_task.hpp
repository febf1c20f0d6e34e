#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <type_traits>

namespace tickbench {

/// A closure of up to 16 bytes as plain data: cheaper to move and to call than a std::function.
class SmallTask {
 public:
  static constexpr std::size_t capacity = 16;

  SmallTask() = default;
  template <class F>
  requires(sizeof(F) <= capacity && std::is_trivially_copyable_v<F>) explicit SmallTask(F task)
      : call_([](const std::byte* bytes) {
          // A copy, since the callback may overwrite this task.
          F copy = *std::launder(reinterpret_cast<const F*>(bytes));
          copy();
        }) {
    new (bytes_.data()) F(task);
  }

  void operator()() const { call_(bytes_.data()); }

 private:
  void (*call_)(const std::byte*);
  alignas(void*) std::array<std::byte, capacity> bytes_;
};

}  // namespace tickbench
