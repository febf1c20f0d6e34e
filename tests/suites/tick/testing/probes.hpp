// Small callables that tell a test what became of them.
#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include <tick/function.hpp>

namespace tick::testing {

using namespace std::chrono_literals;

struct Boom : std::runtime_error {
  explicit Boom(const std::string& text = "boom") : std::runtime_error(text) {}
};

inline std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& caught) {
    return caught.what();
  }
}

/// A fixture's record of what ran, as words with spaces between.
class Notes {
 public:
  void write(const std::string& word) { words_ += words_.empty() ? word : " " + word; }
  /// The words since the last call.
  std::string notes() { return std::exchange(words_, {}); }

  std::function<void()> note(const std::string& word) {
    return [this, word] { write(word); };
  }
  std::function<void(int)> note_value() {
    return [this](int value) { write(std::to_string(value)); };
  }
  std::function<void(const std::exception_ptr&)> note_error(const std::string& prefix = "") {
    return [this, prefix](const std::exception_ptr& error) { write(prefix + message_of(error)); };
  }

 private:
  std::string words_;
};

/// The notes of a fixture that has something to run, and a clock.
class TimedNotes : public Notes {
 public:
  virtual ~TimedNotes() = default;

  /// Notes "word@time".
  std::function<void()> note_time(const std::string& word) {
    return [this, word] { write(word + "@" + std::to_string(time_for_notes())); };
  }

  /// Runs the loop, and returns what was noted.
  std::string run() {
    run_loop();
    return notes();
  }

 private:
  virtual std::int64_t time_for_notes() = 0;
  virtual void run_loop() = 0;
};

/// A closure that does nothing when called, and calls `action` when its last copy is destroyed.
inline std::function<void()> on_destroy(std::function<void()> action) {
  return [guard = std::shared_ptr<void>(nullptr, [last = std::move(action)](void*) { last(); })] {};
}

/// Counts the closures that hold a share of it.
class Census {
 public:
  std::shared_ptr<int> share() const { return token_; }
  std::function<void()> closure() const {
    return [token = token_] { ++*token; };
  }
  long alive() const { return token_.use_count() - 1; }
  int runs() const { return *token_; }

 private:
  std::shared_ptr<int> token_ = std::make_shared<int>(0);
};

/// Calls `action` whenever it is copied.
struct OnCopy {
  explicit OnCopy(std::function<void()> copy_action) : action(std::move(copy_action)) {}
  OnCopy(const OnCopy& other) : action(other.action) { action(); }
  OnCopy(OnCopy&&) noexcept = default;
  void operator()() const {}
  std::function<void()> action;
};

}  // namespace tick::testing
