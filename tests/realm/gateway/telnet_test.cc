#include "realm/gateway/telnet.h"

#include <gmock/gmock.h>

#include "base/limits.h"
#include "realm/gateway/listing.h"
#include "tests/realm/gateway/transcript.h"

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

TEST(Telnet, OffersItsOptionsAndRefusesOthersWithoutLooping) {
  Telnet telnet;
  EXPECT_THAT(Transcript::Of(telnet.TakeOutput()).commands,
              ElementsAre("\xfd\x1f", "\xfd\x18", "\xfb\x19", "\xfb\x2a", "\xfb\x46", "\xfb\x56",
                          "\xfb\xc9"));
  EXPECT_THAT(LinesFrom(telnet, "lo\xff\xfb\x1f\xff\xfa\x1f\0\xff\xff\0\x28\xff\xf0ok\n"s),
              ElementsAre("look"));
  EXPECT_EQ(telnet.terminal().columns, 255);
  EXPECT_EQ(telnet.terminal().rows, 40);
  EXPECT_EQ(telnet.TakeOutput(), "");

  telnet.Read("\xff\xfb\x22\xff\xfd\x01");
  EXPECT_EQ(telnet.TakeOutput(), "\xff\xfe\x22\xff\xfc\x01");
  telnet.Read("\xff\xfc\x22\xff\xfe\x01\xff\xfb\x1f");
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

std::string AnswerTo(Telnet& telnet, const std::string& bytes) {
  telnet.TakeOutput();
  telnet.Read(bytes);
  return telnet.TakeOutput();
}

std::string TerminalType(const std::string& name) { return "\xff\xfa\x18\0"s + name + "\xff\xf0"; }

TEST(Telnet, APromptEndsInEorOrInGaUnlessThatIsSuppressed) {
  Telnet telnet;
  const auto prompt_after = [&](const std::string& bytes) {
    AnswerTo(telnet, bytes + "\n");
    telnet.Prompt(">");
    return telnet.TakeOutput();
  };
  EXPECT_EQ(prompt_after(""), ">\xff\xf9");
  EXPECT_EQ(AnswerTo(telnet, "\xff\xfd\x03"), "\xff\xfb\x03");
  EXPECT_EQ(prompt_after(""), ">");
  EXPECT_EQ(prompt_after("\xff\xfd\x19"), ">\xff\xef");
}

TEST(Telnet, AsksForTerminalTypesUntilItHasMttsOrTheyRepeat) {
  const std::string ask = "\xff\xfa\x18\x01\xff\xf0";
  Telnet mud, stock;
  EXPECT_EQ(AnswerTo(mud, "\xff\xfb\x18"), ask);
  EXPECT_EQ(AnswerTo(mud, TerminalType("CLIENT")), ask);
  EXPECT_EQ(AnswerTo(mud, TerminalType("ANSI")), ask);
  EXPECT_EQ(AnswerTo(mud, TerminalType("MTTS 1")), "");
  EXPECT_EQ(mud.terminal().colors, Terminal::Colors::k16);
  EXPECT_FALSE(mud.terminal().has_utf8);

  EXPECT_EQ(AnswerTo(stock, "\xff\xfb\x18" + TerminalType("dumb")), ask + ask);
  EXPECT_EQ(AnswerTo(stock, TerminalType("dumb")), "");
  EXPECT_EQ(stock.terminal().colors, Terminal::Colors::kNone);
  EXPECT_TRUE(stock.terminal().has_utf8);
}

TEST(Telnet, AClientThatRejectsUtf8GetsAscii) {
  Telnet telnet;
  EXPECT_EQ(AnswerTo(telnet, "\xff\xfd\x2a"), "\xff\xfa\x2a\x01;UTF-8\xff\xf0");
  telnet.Read("\xff\xfa\x2a\x03\xff\xf0");
  telnet.Print("déjà 剣\n");
  EXPECT_EQ(telnet.TakeOutput(), "deja ?\r\n");
  EXPECT_EQ(AnswerTo(telnet, "\xff\xfa\x2a\x01 KOI8-R\xff\xf0"), "\xff\xfa\x2a\x03\xff\xf0");
  EXPECT_EQ(AnswerTo(telnet, "\xff\xfa\x2a\x01 KOI8-R utf-8\xff\xf0"),
            "\xff\xfa\x2a\x02utf-8\xff\xf0");
  telnet.Print("é");
  EXPECT_EQ(telnet.TakeOutput(), "é");
}

TEST(Telnet, CompressesUntilTheClientSaysToStop) {
  Telnet telnet;
  std::string output = AnswerTo(telnet, "\xff\xfd\x56");
  EXPECT_EQ(output, "\xff\xfa\x56\xff\xf0");
  const std::string wall(20'000, '#');
  telnet.Print(wall);
  output += telnet.TakeOutput();
  EXPECT_LT(output.size(), 200);
  EXPECT_EQ(Transcript::Of(output).text, wall);

  telnet.Read("\xff\xfe\x56");
  telnet.Print("plain");
  output += telnet.TakeOutput();
  EXPECT_TRUE(output.ends_with("plain"));
  EXPECT_EQ(Transcript::Of(output).text, wall + "plain");
}

TEST(Telnet, SubnegotiationsOfOtherOptionsAreSkippedAndEndlessOnesBreakIt) {
  Telnet telnet;
  for (const char option : {'\x24', '\x27', '\x46', '\x5d', '\xc9'}) {
    EXPECT_THAT(LinesFrom(telnet, "o\xff\xfa"s + option + "\0\0\x02\x01\xff\xf0k\n"s),
                ElementsAre("ok"));
  }
  EXPECT_THAT(telnet.TakeGmcp(), testing::IsEmpty());
  EXPECT_FALSE(telnet.is_broken());
  EXPECT_THAT(LinesFrom(telnet, "\xff\xfa\xc9" + std::string(40'000, '\n')), testing::IsEmpty());
  EXPECT_TRUE(telnet.is_broken());
}

TEST(Terminal, WrapsAtSpacesAndCountsWideCharactersTwice) {
  EXPECT_EQ(WrapAndIndent("Bob says: one two three", 16), "Bob says: one\n    two three");
  EXPECT_EQ(WrapAndIndent("剣剣剣剣剣剣剣", 10), "剣剣剣剣\n    剣剣\n    剣");
  EXPECT_EQ(WrapAndIndent("short", 16), "short");
}

TEST(Terminal, SixteenColorsKeepTheHueAndAreNeverBlack) {
  EXPECT_EQ(ToSixteenColors("\x1b[38;5;196ma\x1b[38;5;28mb\x1b[38;5;16mc\x1b[38;5;231md\x1b[0m"),
            "\x1b[91ma\x1b[32mb\x1b[90mc\x1b[97md\x1b[0m");
}

TEST(Listing, AWorldAddsToItButCannotFeignPlayers) {
  const Settings settings{.name = "Small", .mssp = {{"PLAYERS", "99"}, {"PORT", "23"}}};
  const Listing listing = ListingOf(settings, {.players = 2, .port = 4000});
  EXPECT_EQ(listing.at("NAME"), "Small");
  EXPECT_EQ(listing.at("PLAYERS"), "2");
  EXPECT_EQ(listing.at("PORT"), "23");
  EXPECT_FALSE(listing.contains("SSL"));
}

}  // namespace
}  // namespace realmkeep::gateway
