#pragma once

#include <pthread.h>

#include <csignal>

namespace tick::detail {

/// pthread_create for a thread that blocks every signal, so that it takes none of the program's.
inline int start_quiet_thread(pthread_t& thread, void* (*run)(void*), void* argument) noexcept {
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  const int error = pthread_create(&thread, nullptr, run, argument);
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  return error;
}

}  // namespace tick::detail
