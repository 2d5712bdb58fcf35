// The input is what a telnet client sends.

#include <arpa/telnet.h>

#include "base/check.h"
#include "base/text.h"
#include "tests/fuzz/talk.h"

namespace {

// Without the server's own commands, line ends and colours.
std::string TextIn(std::string_view output) {
  std::string text;
  while (!output.empty()) {
    size_t skip = 0;
    if (static_cast<unsigned char>(output[0]) == IAC)
      skip = static_cast<unsigned char>(output.at(1)) == GA ? 2 : 3;
    if (output.starts_with("\r\n")) skip = 2;
    if (output.starts_with("\x1b[0m") || output.starts_with("\x1b[38;5;"))
      skip = output.find('m') + 1;
    if (skip == 0) text += output[0];
    output = output.substr(std::max<size_t>(skip, 1));
  }
  return text;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  std::vector<std::string_view> reads;
  for (size_t at = 0; at < size; at += 37) reads.push_back(input.substr(at, 37));
  for (const std::string& output : realmkeep::fuzz::Talk(realmkeep::gateway::TalkTelnet, reads)) {
    const std::string text = TextIn(output);
    RK_CHECK(realmkeep::Printable(text) == text);
  }
  return 0;
}
