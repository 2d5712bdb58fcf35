#pragma once

#include <span>
#include <string>

#include "base/time.h"

namespace realmkeep::console {

struct ScreenSize {
  size_t columns = 80;
  size_t rows = 24;
};

// Of the terminal on standard output.
ScreenSize MeasureScreen();

// Takes over the terminal on standard output, and gives it back as it was: when the object ends,
// or on a signal that ends the program. There can be only one at a time.
class LiveView {
 public:
  enum class Key { kNone, kQuit, kLeft, kRight, kUp, kDown, kHigher, kLower };

  LiveView();
  LiveView(const LiveView&) = delete;
  LiveView& operator=(const LiveView&) = delete;
  ~LiveView();

  // Replaces what is shown. What does not fit is cut off.
  void Draw(std::span<const std::string> lines);

  // Returns at a key that has a meaning, or with kNone after `patience`.
  Key Wait(Milliseconds patience);

 private:
  // False once standard input has turned out to be no source of keys.
  bool has_keys_ = false;
};

}  // namespace realmkeep::console
