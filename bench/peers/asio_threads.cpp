// asio.hpp builds the library without threads, so this file's copy needs a namespace of its own.
#define asio asio_with_threads

#include "peers/asio_threads.hpp"

#include <utility>  // Asio 1.22 uses std::exchange without including this.

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>

#include "workloads/suite.hpp"

namespace tickbench {
namespace {

/// Run by one thread and posted to by others. A pool is not for sharing, so Asio allocates.
class SharedAsio {
  using Executor = asio::io_context::executor_type;

 public:
  struct Remote {
    Executor executor;
    void post(auto task) { asio::post(executor, task); }
  };

  Remote remote() { return {io_.get_executor()}; }
  void run() {
    io_.restart();
    io_.run();
  }
  void stop() { io_.stop(); }

 private:
  asio::io_context io_{1};
  asio::executor_work_guard<Executor> keep_running_{io_.get_executor()};
};

}  // namespace

void add_asio_threads() { add_peer<SharedAsio>("asio"); }

}  // namespace tickbench
