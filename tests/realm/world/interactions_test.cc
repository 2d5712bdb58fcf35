// What authors are told about mistakes in interactions/.

#include <gmock/gmock.h>

#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

class InteractionFilesTest : public ScratchWorld {};

TEST_F(InteractionFilesTest, EachMistakeInAStepIsToldOnceWithItsLine) {
  const std::pair<std::string, std::string> cases[] = {
      {"{ do = 'wiat' }", R"(8: unknown step "wiat"; did you mean "wait"?)"},
      {"'wait'", "1: "},
      {"{ do = 'wait' }", "1: "},
      {"{ do = 'wait', ms = 0 }", "21: "},
      {"{ do = 'wait', ms = 1, block = [] }", R"(24: unknown key "block"; did you mean "blocks"?)"},
      {"{ do = 'spawn', prototype = 'rat' }", "29: "},
      {"{ do = 'select', having = 'Helth' }", R"(27: unknown property "Helth"; did you mean)"},
      {"{ do = 'select', reach = 13 }", "26: "},
      {"{ do = 'heal', amount = 1, on = 'me' }", R"(33: on cannot be "me")"},
      {"{ do = 'fail', blocks = ['hurt'] }", R"(26: "hurt" cannot be in blocks)"},
      {"{ do = 'fail', blocks = ['primry'] }", "26: "},
      {"{ do = 'charge', stages = [] }", "27: a charge needs a stage"},
      {"{ do = 'charge', stages = [{ ms = 5 }, { ms = 5 }] }", "40: each stage needs more ms"},
      {"{ do = 'repeat', steps = [{ do = 'condition', test = 'held', then = [{ do = 'wait', ms = 1 "
       "}] }] }",
       "1: this could repeat without end"},
      {"{ do = 'effect', name = 'x', bonus = 2 }", R"(1: this "effect" lacks the key "attribute")"},
      {"{ do = 'damage' }", R"(1: this "damage" lacks the key "amount")"}};
  for (const auto& [step, expected] : cases) {
    Write("interactions/a.toml", "[a]\nsteps = [\n" + step + "]");
    EXPECT_THAT(Diagnostics(), ElementsAre(StartsWith("interactions/a.toml:3:" + expected)))
        << step;
  }
}

TEST_F(InteractionFilesTest, NamesAreCheckedAcrossFiles) {
  Write("interactions/a.toml", "swing.steps = []\nmove.steps = []");
  Write("interactions/b.toml", "swing.steps = []\n[spin]\nsteps = []\nrepeats = true");
  Write("prototypes/a.toml", "[sword]\nInteractions.primary = 'swign'");
  EXPECT_THAT(
      Diagnostics(),
      ElementsAre(StartsWith("interactions/a.toml:2:1: an interaction cannot be called"),
                  StartsWith("interactions/b.toml:1:1: the interaction \"swing\" is already"),
                  StartsWith("interactions/b.toml:4:1: it could repeat without end"),
                  testing::AllOf(StartsWith("prototypes/a.toml:2:24"),
                                 testing::HasSubstr("did you mean \"swing\""))));
}

}  // namespace
}  // namespace realmkeep
