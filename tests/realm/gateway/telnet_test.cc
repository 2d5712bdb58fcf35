#include "realm/gateway/telnet.h"

#include <gmock/gmock.h>

#include "base/limits.h"

namespace realmkeep::gateway {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

// Feeds it a byte at a time, as the network may.
std::vector<std::string> LinesFrom(Telnet& telnet, std::string_view bytes) {
  for (const char byte : bytes) telnet.Read({&byte, 1});
  std::vector<std::string> lines;
  for (const Telnet::Line& line : std::exchange(telnet.lines(), {}))
    lines.push_back(line.too_long ? "too long" : line.text);
  return lines;
}

TEST(Telnet, TakesEveryKindOfLineEndAndOfErasing) {
  Telnet telnet;
  EXPECT_THAT(LinesFrom(telnet, "a\r\nb\r\0c\nd\r\r\n"s), ElementsAre("a", "b", "c", "d", ""));
  EXPECT_THAT(LinesFrom(telnet, "né\bo\x7f\x7f\x7fok\nno\xff\xf8yes!\xff\xf7\n"),
              ElementsAre("ok", "yes"));
}

TEST(Telnet, ALongLineIsDroppedWhole) {
  Telnet telnet;
  const std::string longest(limits::kMaxClientMessageBytes, 'x');
  EXPECT_THAT(LinesFrom(telnet, longest + "\n" + longest + longest + "quit\nnext\n"),
              ElementsAre(longest, "too long", "next"));
}

TEST(Telnet, AsksForTheWindowSizeAndRefusesOtherOptionsWithoutLooping) {
  Telnet telnet;
  EXPECT_EQ(telnet.TakeOutput(), "\xff\xfd\x1f");
  EXPECT_THAT(LinesFrom(telnet, "lo\xff\xfb\x1f\xff\xfa\x1f\0\xff\xff\0\x28\xff\xf0ok\n"s),
              ElementsAre("look"));
  EXPECT_EQ(telnet.columns(), 255);
  EXPECT_EQ(telnet.rows(), 40);
  EXPECT_EQ(telnet.TakeOutput(), "");

  telnet.Read("\xff\xfb\x18\xff\xfd\x01");
  EXPECT_EQ(telnet.TakeOutput(), "\xff\xfe\x18\xff\xfc\x01");
  telnet.Read("\xff\xfc\x18\xff\xfe\x01\xff\xfb\x1f");
  EXPECT_EQ(telnet.TakeOutput(), "");
}

TEST(Telnet, HidesTypingByOfferingToEcho) {
  Telnet telnet;
  telnet.TakeOutput();
  for (int round = 0; round < 2; ++round) {
    telnet.HideTyping(true);
    telnet.Read("\xff\xfd\x01");
    telnet.HideTyping(false);
    telnet.Read("\xff\xfe\x01");
    EXPECT_EQ(telnet.TakeOutput(), "\xff\xfb\x01\xff\xfc\x01");
  }
}

}  // namespace
}  // namespace realmkeep::gateway
