#!/usr/bin/env bash
# What the build does about a dependency that is too old, or does not compile.
source "$(dirname "$0")/common.sh"

mkdir project
cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(peers LANGUAGES CXX)
include("$root/cmake/Optional.cmake")
add_executable(peer peer.cpp)
tick_may_fail(peer)
add_executable(command command.cpp)
add_dependencies(command peer)
install(TARGETS peer command OPTIONAL)
END
sound='int main() {}'
echo "$sound" | tee project/peer.cpp >project/command.cpp
succeeds cmake -G Ninja -S project -B build

for broken in '#error no such header' 'int gone(); int main() { return gone(); }'; do
  echo "$sound" >project/peer.cpp
  succeeds cmake --build build
  never_said "Left out"
  succeeds build/peer

  echo "$broken" >project/peer.cpp
  succeeds cmake --build build
  said "Left out: peer"
  succeeds cmake --install build --prefix prefix
  succeeds prefix/bin/command
  fails test -e build/peer
done
echo '#error ours' >project/command.cpp
fails cmake --build build

mkdir old broken broken/concurrentqueue{,/moodycamel}
echo 'int io_uring_submit(struct io_uring*);' >old/liburing.h
fails cmake -G Ninja -S "$root" -B with-old -DTICK_URING_HEADERS="$scratch/old"
said "needs liburing 2.3"

echo '#error broken' >broken/concurrentqueue/moodycamel/concurrentqueue.h
succeeds cmake -G Ninja -S "$root" -B with-broken -DTICK_BUILD_BENCH=OFF -DCMAKE_CXX_FLAGS="-I'$scratch/broken'"
said "Left out: whatever runs on LockFreeQueue"
succeeds grep -q TICK_HAS_MOODYCAMEL=0 with-broken/compile_commands.json
