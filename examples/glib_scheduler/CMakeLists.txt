# A project of its own, built against an installed tickbench and GLib (libglib2.0-dev):
#   cmake -S examples/glib_scheduler -B build-glib -DCMAKE_PREFIX_PATH=<prefix>
#   cmake --build build-glib
#   ctest --test-dir build-glib
cmake_minimum_required(VERSION 3.25)
project(glib_scheduler LANGUAGES CXX)

find_package(tick CONFIG REQUIRED COMPONENTS testing)
find_package(PkgConfig REQUIRED)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)

enable_testing()
add_executable(glib_scheduler_test test.cpp)
target_link_libraries(glib_scheduler_test PRIVATE tick::testing PkgConfig::glib)
add_test(NAME glib_scheduler COMMAND glib_scheduler_test)
