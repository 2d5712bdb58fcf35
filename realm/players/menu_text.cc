#include "realm/players/menu_text.h"

namespace realmkeep::players {
namespace {

std::string ChoiceInWords(const protocol::Menu::Choice& choice, int index,
                          const Phrasebook& phrases) {
  const Phrasebook::Value number("number", index + 1), label("label", choice.label());
  const std::string line =
      choice.detail().empty()
          ? phrases.Text("menu.choice", {number, label})
          : phrases.Text("menu.choice_with_detail", {number, label, {"detail", choice.detail()}});
  return choice.disabled() ? phrases.Text("menu.disabled_choice", {{"choice", line}}) : line;
}

std::string HowToAnswer(const protocol::Menu& menu, const Phrasebook& phrases) {
  if (menu.has_amount()) {
    return phrases.Text("menu.how_to_give_amount",
                        {{"least", menu.amount().least()}, {"most", menu.amount().most()}});
  }
  if (menu.has_line()) return phrases.Text("menu.how_to_give_line");
  return menu.choices().empty() ? phrases.Text("menu.how_to_close")
                                : phrases.Text("menu.how_to_choose");
}

}  // namespace

std::string MenuInWords(const protocol::Menu& menu, const Phrasebook& phrases) {
  if (menu.serial() == 0) return "";
  std::string words;
  if (!menu.title().empty()) words += phrases.Text("menu.title", {{"title", menu.title()}}) + '\n';
  if (!menu.text().empty()) words += menu.text() + '\n';
  for (int i = 0; i < menu.choices_size(); ++i) {
    words += ChoiceInWords(menu.choices(i), i, phrases) + '\n';
  }
  return words + HowToAnswer(menu, phrases);
}

}  // namespace realmkeep::players
