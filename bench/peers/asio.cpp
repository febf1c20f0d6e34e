#include "peers/asio.hpp"

#include "peers/asio_threads.hpp"
#include "workloads/suite.hpp"

namespace {

/// One awaitable resumes another directly.
struct NestingAsio : tickbench::Asio {
  static constexpr tickbench::Traits kTraits{.inline_jobs = true};
  using NumberCall = asio::awaitable<std::uint32_t, Executor>;
};

}  // namespace

int main(int argc, char** argv) {
  using namespace tickbench;
  add_context("version_asio", std::to_string(ASIO_VERSION / 100000) + '.' +
                                  std::to_string(ASIO_VERSION / 100 % 1000) + '.' +
                                  std::to_string(ASIO_VERSION % 100));
  add_peer<Asio>("asio");
  add_workloads<Asio, workloads::Await, workloads::AwaitInterleaved>("asio");
  add_workloads<NestingAsio, workloads::AwaitNested>("asio");
  add_asio_threads();
  return run_benchmarks(argc, argv);
}
