// A host and, with -DPLUGIN, the plugin that it loads. Each has its own copy of the library, and
// each must know that the other is running a loop on this thread.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

#include <tick/node_loop.hpp>

#ifdef PLUGIN

/// Nothing empties this remote, so a post that waited for room would wait for ever.
extern "C" void use(tick::NodeLoop<>& hosts, int& answer) {
  tick::NodeLoop<> own;
  const tick::Remote remote = own.remote(1);
  std::thread([&] { own.bind_to_this_thread(); }).join();
  for (int count = 0; count < 2; ++count) answer += remote.post([] {});
  hosts.offload([] { return 40; }).then([&](int more) { answer += more; });
}

#else

int main(int argc, char** argv) {
  alarm(60);
  void* plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  if (plugin == nullptr) return std::puts("usage: host PLUGIN"), 2;
  const auto use = reinterpret_cast<void (*)(tick::NodeLoop<>&, int&)>(dlsym(plugin, "use"));
  tick::NodeLoop<> loop;
  int answer = 0;
  loop.run([&] { use(loop, answer); });
  dlclose(plugin);  // It started the loop's worker, which must still be able to end.
  std::printf("%d\n", answer);
}

#endif
