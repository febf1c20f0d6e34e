#include <tick/detail/io/cancellations.hpp>

#include "poller.hpp"

namespace tick::detail {

void Cancellations::request(Cancellable& target) noexcept {
  const std::lock_guard lock(mutex_);
  target.link_ = std::exchange(end_, &target.next_);
  *target.link_ = &target;
  if (requests_++ == 0) wake_up_->send();
}

void Cancellations::forget(Cancellable& target) noexcept {
  const std::lock_guard lock(mutex_);
  if (target.link_ != nullptr) unlink(target);
}

void Cancellations::deliver_next() noexcept {
  std::unique_lock lock(mutex_);
  Cancellable& target = *first_;
  unlink(target);
  lock.unlock();
  target.cancel();
}

void Cancellations::unlink(Cancellable& target) noexcept {
  (target.next_ != nullptr ? target.next_->link_ : end_) = target.link_;
  *std::exchange(target.link_, nullptr) = target.next_;
  --requests_;
  if (batch_ != 0) --batch_;
}

}  // namespace tick::detail
