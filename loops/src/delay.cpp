#include <tick/delay.hpp>

#include <stdexcept>

namespace tick::detail {

void refuse_delay() {
  throw std::out_of_range("tick: a delay must not be longer than 2^32-1 ms, about 49.7 days");
}

}  // namespace tick::detail
