#pragma once

// Even with locking off, Asio would count its work atomically. So include this before Asio.
#define ASIO_DISABLE_THREADS 1
// Asio 1.22 does not notice that clang has C++20 coroutines.
#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1

#include <utility>  // Asio 1.22 uses std::exchange without including this.

#include <array>
#include <asio/awaitable.hpp>
#include <asio/basic_waitable_timer.hpp>
#include <asio/co_spawn.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/version.hpp>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "peers/handler_pool.hpp"
#include "peers/small_task.hpp"
#include "workloads/subject.hpp"

namespace tickbench {

class Asio {
 public:
  // The concrete executor throughout: the default, any_io_executor, is type-erased and slower.
  using Executor = asio::io_context::executor_type;

  static constexpr Traits kTraits{.unordered_timers = true};

  Asio() = default;
  Asio(const Asio&) = delete;
  Asio& operator=(const Asio&) = delete;
  ~Asio() {
    for (Reader& reader : readers_) reader.socket.release();
  }

  void run() {
    io_.restart();
    io_.run();
  }
  void stop() { io_.stop(); }
  void turn() {
    io_.restart();
    io_.poll();
  }
  // From a handler, a post goes to a private queue.
  void run_inside(auto script) {
    next_tick(script);
    run();
  }

  template <class F>
  [[gnu::always_inline]] void next_tick(F&& task) {
    const auto executor = asio::require(io_.get_executor(), asio::execution::blocking.never,
                                        asio::execution::relationship.continuation,
                                        asio::execution::allocator(HandlerAllocator<void>(&pool_)));
    // The member is private in Asio 1.22, and the function is gone from 1.29.
#if ASIO_VERSION < 102500
    asio::execution::execute(executor, std::forward<F>(task));
#else
    executor.execute(std::forward<F>(task));
#endif
  }
  [[gnu::always_inline]] void queue_microtask(auto task) { next_tick(task); }
  [[gnu::always_inline]] void set_immediate(auto task) { next_tick(task); }

  using Loop = asio::io_context;
  using Coroutine = asio::awaitable<void, Executor>;
  Loop& loop() { return io_; }
  Executor settled() { return io_.get_executor(); }
  static Coroutine hop(const Executor& executor) {
    return asio::post(executor, asio::use_awaitable_t<Executor>());
  }
  void spawn(Coroutine coroutine) {
    asio::co_spawn(io_.get_executor(), std::move(coroutine), [](const std::exception_ptr& error) {
      if (error) std::rethrow_exception(error);
    });
  }

  void reserve_timers(std::size_t count) {
    timers_.reserve(count);
    while (timers_.size() < count) timers_.push_back({Clock(io_.get_executor()), {}, {}});
  }
  [[gnu::always_inline]] void start_timer(std::size_t number, auto task, Milliseconds delay,
                                          Milliseconds period = {}) {
    timers_[number].task = SmallTask(task);
    timers_[number].period = period;
    restart_timer(number, delay);
  }
  void start_interval(std::size_t number, auto task, Milliseconds period) {
    start_timer(number, task, period, period);
  }
  [[gnu::always_inline]] void restart_timer(std::size_t number, Milliseconds delay) {
    arm(timers_[number], delay);
  }
  [[gnu::always_inline]] void stop_timer(std::size_t number) {
    timers_[number].period = {};
    timers_[number].clock.cancel();
  }

  void on_data(int socket, auto on_bytes) {
    read(readers_.emplace_back(
        Reader{Socket(io_.get_executor(), asio::ip::tcp::v4(), socket), on_bytes, {}}));
  }

 private:
  using Clock = asio::basic_waitable_timer<std::chrono::steady_clock,
                                           asio::wait_traits<std::chrono::steady_clock>, Executor>;
  using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;

  struct Timer {
    Clock clock;
    SmallTask task;
    Milliseconds period;
  };

  struct Reader {
    Socket socket;
    std::function<void(std::string_view)> on_bytes;
    std::array<char, 256> buffer;
  };

  template <class F>
  PooledHandler<F> pooled(F handler) {
    return {&pool_, handler};
  }

  void arm(Timer& timer, Milliseconds delay) {
    timer.clock.expires_after(delay);
    timer.clock.async_wait(pooled([this, &timer](asio::error_code cancelled) {
      if (cancelled) return;
      timer.task();
      if (timer.period != Milliseconds{}) arm(timer, timer.period);
    }));
  }

  void read(Reader& reader) {
    reader.socket.async_read_some(asio::buffer(reader.buffer),
                                  pooled([this, &reader](asio::error_code error, std::size_t size) {
                                    if (error) return;
                                    reader.on_bytes({reader.buffer.data(), size});
                                    read(reader);
                                  }));
  }

  HandlerPool pool_;  // Outlives the handlers that the context destroys.
  asio::io_context io_{ASIO_CONCURRENCY_HINT_UNSAFE};
  std::vector<Timer> timers_;
  std::deque<Reader> readers_;
};

}  // namespace tickbench
