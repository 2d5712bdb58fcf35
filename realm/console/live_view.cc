#include "realm/console/live_view.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "realm/console/terminal.h"

namespace realmkeep::console {
namespace {

using Key = LiveView::Key;

// The alternate screen, no cursor and no wrapping; and the way back.
constexpr std::string_view kEnter = "\x1b[?1049h\x1b[?25l\x1b[?7l";
constexpr std::string_view kLeave = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";

constexpr int kEndingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

constexpr std::pair<std::string_view, Key> kKeys[] = {
    {"q", Key::kQuit},      {"<", Key::kHigher},     {">", Key::kLower},    {"\x1b[A", Key::kUp},
    {"\x1b[B", Key::kDown}, {"\x1b[C", Key::kRight}, {"\x1b[D", Key::kLeft}};

// Global for the signal handler's sake.
std::optional<termios> keyboard_before;

// Safe in a signal handler.
void GiveBack() {
  if (keyboard_before) tcsetattr(STDIN_FILENO, TCSAFLUSH, &*keyboard_before);
  std::ignore = write(STDOUT_FILENO, kLeave.data(), kLeave.size());
}

// Ending right here means that Ctrl-C works even while a call waits for a stuck daemon.
void OnSignal(int number) {
  GiveBack();
  _exit(number == SIGINT ? 0 : 128 + number);
}

}  // namespace

ScreenSize MeasureScreen() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) {
    return {};
  }
  return {size.ws_col, size.ws_row};
}

LiveView::LiveView() {
  termios keyboard{};
  has_keys_ = tcgetpgrp(STDIN_FILENO) == getpgrp() && tcgetattr(STDIN_FILENO, &keyboard) == 0;
  if (has_keys_) keyboard_before = keyboard;
  for (const int number : kEndingSignals) std::signal(number, OnSignal);
  if (has_keys_) {
    keyboard.c_lflag &= ~(ICANON | ECHO);
    // Ctrl-Z would hand the shell a terminal in this state.
    keyboard.c_cc[VSUSP] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSANOW, &keyboard);
  }
  Print(kEnter);
}

LiveView::~LiveView() {
  GiveBack();
  for (const int number : kEndingSignals) std::signal(number, SIG_DFL);
  keyboard_before.reset();
}

void LiveView::Draw(std::span<const std::string> lines) {
  std::string frame;
  for (size_t row = 0, rows = MeasureScreen().rows; row < rows; ++row) {
    frame += fmt::format("\x1b[{}H\x1b[K{}", row + 1, row < lines.size() ? lines[row] : "");
  }
  Print(frame);
}

LiveView::Key LiveView::Wait(Milliseconds patience) {
  using std::chrono::steady_clock;
  for (const auto end = steady_clock::now() + patience; patience.count() > 0;
       patience = std::chrono::ceil<Milliseconds>(end - steady_clock::now())) {
    pollfd input{.fd = has_keys_ ? STDIN_FILENO : -1, .events = POLLIN};
    if (poll(&input, 1, static_cast<int>(patience.count())) <= 0) continue;
    char bytes[64];
    const ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
    has_keys_ = size > 0;
    const std::string_view typed(bytes, std::max<ssize_t>(size, 0));
    for (const auto& [sequence, key] : kKeys) {
      if (typed.starts_with(sequence)) return key;
    }
  }
  return Key::kNone;
}

}  // namespace realmkeep::console
