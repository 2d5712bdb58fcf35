#include <fmt/format.h>

#include "tests/dungeon/script/scripted.h"

namespace realmkeep {
namespace {

using testing::HasSubstr;
using Cases = std::initializer_list<std::pair<const char*, const char*>>;

TEST(DisplayMistakes, AMenuOrACueNamesItsFunctionAndTheKey) {
  for (const auto& [call, said] : Cases{
           {"menu 'hi'", "menu: it must be a table"},
           {"menu { titel = 'x' }", R"(menu: there is no key "titel"; did you mean "title"?)"},
           {"menu { title = {} }", "menu: title must be a string"},
           {"menu { 'Yes' }", "menu: choice 1: it must be a table"},
           {"menu { { command = 'x' } }", "menu: choice 1: it needs one label"},
           {"menu { { 'a' }, { 'b', keep = 1 } }", "menu: choice 2: keep must be true or false"},
           {"menu { { 'a', picture = 'nonesuch' } }", "menu: choice 1: picture: "},
           {"menu { picture = { glyph = 'ab' } }", "menu: picture: the glyph"},
           {"menu { { 'a', line = 'Who?' } }", "a question needs a command"},
           {"menu { { 'a', command = 'x', line = true, confirm = '?' } }", "only one of"},
           {"menu { command = 'x', amount = { most = 0 } }", "amount: most, 0, is below least, 1"},
           {"menu { command = 'x', amount = { most = 1.5 } }", "most must be a whole number"},
           {"menu { command = 'x', line = true, { 'a' } }", "choices or a question"},
           {"menu { text = ('x'):rep(40000) }", "menu: it may have 32768 bytes"},
           {"update_menu { title = 'x' }", "update_menu: it needs the id"},
           {"cue { colour = 'red' }", R"(cue: there is no key "colour"; did you mean "color"?)"},
           {"cue { color = 'rde' }", R"(cue: the color "rde")"},
           {"place():cue { from = 3 }", "cue: from must be a place or an object"},
           {"place():cue { sound = 'bell.ogg' }", "cue: a sound must be a path under assets/"},
           {"music 'assets/../realm.toml'", "music: a sound must be a path under assets/"},
       }) {
    EXPECT_THAT(RunHandler(fmt::format("self.object:{}", call)), HasSubstr(said)) << call;
  }
}

TEST(DisplayMistakes, APanelNamesTheLineAndWhatIsUnknown) {
  for (const auto& [rows, said] : Cases{
           {"{ bar = 'Mena.points' }",
            R"(row 1: bar: there is no property "Mena"; did you mean "Mana"?)"},
           {"{ value = 'Health.point' }", R"(Health has no field "point"; did you mean "points"?)"},
           {"{ bar = 'Mana.points' }", R"(max: Mana has no field "max")"},
           {"{ bar = 'Mana.points', max = 0 }", "max must be a field, or a number above 0"},
           {"{ effects = true }, { log = 'Mana' }",
            "row 2: log must name a property and its field"},
           {"{ label = 'x' }", "it needs exactly one of bar, value"},
           {"{ count = 'coin', color = 'red' }", "max and color are for a bar"},
           {"bar = 'Health.points'", "each row needs braces of its own"},
       }) {
    const script::Source source{
        "scripts/a.lua",
        fmt::format("\nrealm.panel {{ {} }}\nrealm.property('Mana', {{ points = 1 }})", rows)};
    const script::Compiled compiled = script::Compile({&source, 1}, StandardProperties());
    ASSERT_EQ(compiled.mistakes.size(), 1) << rows;
    EXPECT_EQ(compiled.mistakes[0].file, "scripts/a.lua");
    EXPECT_EQ(compiled.mistakes[0].line, 2);
    EXPECT_THAT(compiled.mistakes[0].message, HasSubstr(said));
  }
}

}  // namespace
}  // namespace realmkeep
