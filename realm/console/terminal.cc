#include "realm/console/terminal.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <ranges>
#include <system_error>

#include "base/text.h"

namespace realmkeep::console {

void Print(std::string_view text) {
  while (!text.empty()) {
    if (const ssize_t written = write(STDOUT_FILENO, text.data(), text.size()); written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN || errno == EINTR) {
      pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT};
      poll(&output, 1, -1);
    } else {
      const int error = errno;
      // A line of progress may be showing.
      if (IsTerminal(STDERR_FILENO)) std::fputs("\r\x1b[K", stderr);
      if (error == EPIPE) std::_Exit(0);
      Note(fmt::format("{}: cannot write the output: {}", program_invocation_short_name,
                       std::generic_category().message(error)));
      std::_Exit(1);
    }
  }
}

void Note(std::string_view line) { std::fputs((Printable(line) + '\n').c_str(), stderr); }

void NoteLines(std::string_view lines) {
  for (const auto line : std::views::split(lines, '\n'))
    Note(std::string(line.begin(), line.end()));
}

std::string Indented(std::string_view lines, std::string_view indent) {
  if (lines.ends_with('\n')) lines.remove_suffix(1);
  std::string text;
  for (const auto line : std::views::split(lines, '\n'))
    text += fmt::format("{}{}\n", indent, Printable(std::string(line.begin(), line.end())));
  return text;
}

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string ShellWord(const std::filesystem::path& path) {
  std::string text = Printable(path.string());
  if (text.find_first_of(" !\"#$&'()*;<>?[\\]^`{|}~") == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

bool IsTerminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

size_t WidthOf(std::string_view text) {
  size_t width = 0;
  while (const size_t size = Utf8CharacterSize(text)) {
    wchar_t code = static_cast<unsigned char>(text[0]) & (size == 1 ? 0x7F : 0x7F >> size);
    for (const char byte : text.substr(1, size - 1)) code = code << 6 | (byte & 0x3F);
    // A character that is newer than the C library has no width there.
    width += std::abs(wcwidth(code));
    text.remove_prefix(size);
  }
  return width;
}

}  // namespace realmkeep::console
