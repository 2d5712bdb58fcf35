#include "realm/world/messages.h"

#include <fmt/core.h>

#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

class MessagesTest : public ScratchWorld {
 protected:
  std::string MistakeIn(const std::string& text) const {
    Write("messages.toml", text);
    const Lines lines = Diagnostics();
    return lines.size() == 1 ? lines[0] : fmt::format("{} mistakes", lines.size());
  }
};

TEST_F(MessagesTest, AKeyMayBeDottedQuotedOrInATable) {
  for (const char* text :
       {"connections.too_many = 'Full {{up}.'", "'connections.too_many' = 'Full {{up}.'",
        "[connections]\ntoo_many = 'Full {{up}.'",
        "[connections.too_many]\nother = 'Full {{up}.'"}) {
    Write("messages.toml", text);
    EXPECT_EQ(ReadClean().phrasebook->Text("connections.too_many"), "Full {up}.") << text;
  }
}

TEST_F(MessagesTest, TheBuiltInTextsChangeNothing) {
  Write("messages.toml", std::string(Phrasebook::BuiltInToml()));
  EXPECT_EQ(world::MessagesToJson(*ReadClean().phrasebook).text(),
            world::MessagesToJson(Phrasebook::BuiltIn()).text());
}

TEST_F(MessagesTest, EachMistakeIsNamedWhereItStands) {
  const std::pair<const char*, const char*> cases[] = {
      {"[connections]\nto_many = 'x'",
       R"(2:1: there is no message "connections.to_many"; did you mean "connections.too_many"?)"},
      {"[conections]\ntoo_many = { other = 'x' }",
       R"(2:1: there is no message "conections.too_many"; did you mean "connections.too_many"?)"},
      {"connections = 'x'",
       R"(1:1: "connections" is a table of messages, such as "connections.too_many")"},
      {"connections.too_many = 'No {room}'",
       "1:24: connections.too_many has no placeholder {room}; it has none"},
      {"connections.too_many = 'No {room left'",
       R"(1:24: in connections.too_many, "{room" is not closed by a "}"; write "{{" for a brace )"
       "itself"},
      {"connections.too_many = { one = 'a', other = 'b' }",
       "1:24: connections.too_many has no {count} to choose a form by, so it must be one text"},
      {"connections.too_many = { other = '{b}' }",
       "1:34: connections.too_many has no placeholder {b}; it has none"},
      {"connections.too_many = 3", "1:24: "},
      {"connections.too_many = { other = 'b', few = 'c' }", R"(1:39: unknown key "few")"},
      {"connections.too_many = 'a'\n'connections.too_many' = 'b'",
       "2:1: connections.too_many is also set at "}};
  for (const auto& [text, expected] : cases) {
    const std::string start = fmt::format("messages.toml:{}", expected);
    EXPECT_EQ(MistakeIn(text).substr(0, start.size()), start);
  }
}

}  // namespace
}  // namespace realmkeep
