// The input is what a telnet client sends.

#include <string>
#include <string_view>
#include <vector>

#include "base/check.h"
#include "base/text.h"
#include "tests/fuzz/talk.h"
#include "tests/realm/gateway/transcript.h"

namespace {

std::string WithoutColorsOrLineEnds(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const size_t end = text.starts_with("\x1b[") ? text.find_first_not_of("0123456789;", 2) : 0;
    const bool is_color = end != 0 && text.at(end) == 'm';
    if (!is_color && text[0] != '\n') plain += text[0];
    text.remove_prefix(is_color ? end + 1 : 1);
  }
  return plain;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace gateway = realmkeep::gateway;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  std::vector<std::string_view> reads;
  for (size_t at = 0; at < size; at += 37) reads.push_back(input.substr(at, 37));
  const auto open = [](gateway::Conversation::Setting setting,
                       const realmkeep::RealmDirectory& directory) {
    return TalkTelnet(std::move(setting), directory, [] { return gateway::Listing{{"A", "b"}}; });
  };
  std::string output;
  for (const std::string& written : realmkeep::fuzz::Talk(open, reads)) output += written;
  const auto transcript = gateway::Transcript::Of(output);
  const std::string text = WithoutColorsOrLineEnds(transcript.text);
  RK_CHECK(realmkeep::Printable(text) == text);
  for (const std::string& message : transcript.gmcp) RK_CHECK(realmkeep::IsUtf8(message));
  return 0;
}
