#include "realm/players/open_menu.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>

#include "base/limits.h"
#include "base/text.h"
#include "dungeon/command/words.h"
#include "proto/serialized.h"

namespace realmkeep::players {
namespace {

// The choices of a confirmation.
constexpr uint32_t kYes = 1, kNo = 2;

std::string_view Trimmed(std::string_view text) {
  while (!text.empty() && absl::ascii_isspace(text.front())) text.remove_prefix(1);
  while (!text.empty() && absl::ascii_isspace(text.back())) text.remove_suffix(1);
  return text;
}

// Nothing unless all of it is a whole number. One that is too large becomes the largest.
std::optional<int64_t> WholeNumberIn(std::string_view text) {
  int64_t number = INT64_MAX;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc::invalid_argument || end != text.end()) return std::nullopt;
  return number;
}

bool IsWithin(const protocol::Menu::Amount& amount, int64_t number) {
  return number >= amount.least() && number <= amount.most();
}

}  // namespace

void OpenMenu::Apply(proto::Display::Menu change, bool is_asked_for, Time now) {
  const bool is_update = change.has_updates();
  if (is_update && (!is_open() || menu_.shown().id() != change.updates())) return;
  change.clear_updates();
  if ((is_update || !is_asked_for) && Serialized(change) == Serialized(menu_)) return;
  if (is_asked_for) {
    unread_until_ = Time::min();
  } else if (shown_serial_ != 0 || now < unread_until_) {
    unread_until_ = now + kMenuReadingTime;
  }
  menu_ = std::move(change);
  is_open() ? Turn(std::nullopt) : Close();
}

std::optional<protocol::Answer> OpenMenu::Interpret(std::string_view line, Time typed) const {
  line = Trimmed(line);
  const std::string word = command::Lower(line);
  const std::optional<int64_t> number = WholeNumberIn(line);
  const Action* const asked = question();
  const bool wants_line = asked != nullptr && asked->has_line() && word != "quit" && word != "menu";
  const bool confirms = asked != nullptr && asked->has_confirm() && (word == "yes" || word == "no");
  const bool cancels =
      (asked != nullptr && word == "cancel") ||
      (number == 0 && !(asked != nullptr && asked->has_amount() && IsWithin(asked->amount(), 0)));
  if (!number && !wants_line && !confirms && !cancels) return std::nullopt;
  const bool is_stale = typed < unread_until_;
  if (!is_open() && !is_stale) return std::nullopt;

  protocol::Answer answer;
  if (cancels || !is_stale) answer.set_serial(serial_);
  if (cancels) return answer;
  if (confirms) {
    answer.set_choice(word == "yes" ? kYes : kNo);
  } else if (asked != nullptr && !asked->has_confirm()) {
    answer.set_entry(std::string(line));
  } else {
    answer.set_choice(std::in_range<uint32_t>(*number) ? *number : UINT32_MAX);
  }
  return answer;
}

absl::StatusOr<std::string> OpenMenu::Resolve(const protocol::Answer& answer,
                                              const Phrasebook& phrases) {
  const bool is_current = is_open() && answer.serial() == serial_;
  if (answer.choice() == 0 && answer.entry().empty()) {
    if (is_current) Back();
    return "";
  }
  if (!is_current) return phrases.Refusal("menu.changed");
  return question() != nullptr ? Reply(answer, phrases) : Choose(answer.choice(), phrases);
}

absl::StatusOr<std::string> OpenMenu::Choose(uint32_t number, const Phrasebook& phrases) {
  if (number == 0 || std::cmp_greater(number, menu_.shown().choices_size())) {
    return phrases.Refusal("menu.no_such_choice");
  }
  const int index = static_cast<int>(number) - 1;
  if (menu_.shown().choices(index).disabled()) return phrases.Refusal("menu.not_available");
  const Action& action = menu_.actions(index);
  if (action.question_case() != Action::QUESTION_NOT_SET) {
    Turn(index);
    return "";
  }
  std::string command = Give(action);
  if (command.empty()) OnGiven();
  return command;
}

absl::StatusOr<std::string> OpenMenu::Reply(const protocol::Answer& answer,
                                            const Phrasebook& phrases) {
  const Action& action = *question();
  const std::string_view entry = Trimmed(answer.entry());
  if (action.has_confirm()) {
    if (answer.choice() == kYes) return Give(action);
    if (answer.choice() != kNo) return phrases.Refusal("menu.no_such_choice");
  } else if (answer.choice() != 0) {
    return phrases.Refusal("menu.no_such_choice");
  } else if (action.has_amount()) {
    const std::optional<int64_t> number = WholeNumberIn(entry);
    if (number && IsWithin(action.amount(), *number)) return Give(action, std::to_string(*number));
    return phrases.Refusal("menu.bad_amount",
                           {{"least", action.amount().least()}, {"most", action.amount().most()}});
  } else if (entry.size() > limits::kMaxSpeechBytes) {
    return phrases.Refusal("menu.line_too_long", {{"most", limits::kMaxSpeechBytes}});
  } else if (!entry.empty()) {
    return Give(action, entry);
  }
  Back();
  return "";
}

std::string OpenMenu::Give(const Action& action, std::string_view entry) {
  keeps_ = action.keep();
  const std::string command(Trimmed(action.command()));
  return entry.empty() ? command : command + ' ' + std::string(entry);
}

void OpenMenu::OnGiven() {
  if (!keeps_) return Close();
  if (asking_) Turn(std::nullopt);
}

const OpenMenu::Action* OpenMenu::question() const {
  if (asking_) return &menu_.actions(*asking_);
  return menu_.shown().choices().empty() && !menu_.actions().empty() ? &menu_.actions(0) : nullptr;
}

protocol::Menu OpenMenu::Show(const Phrasebook& phrases) {
  shown_serial_ = serial_;
  protocol::Menu shown;
  if (asking_) {
    const protocol::Menu::Choice& choice = menu_.shown().choices(*asking_);
    shown.set_title(choice.label());
    if (choice.has_picture()) *shown.mutable_picture() = choice.picture();
  } else {
    shown = menu_.shown();
  }
  shown.set_serial(serial_);
  const Action* const asked = question();
  if (asked == nullptr) return shown;
  if (asked->has_amount()) {
    *shown.mutable_amount() = asked->amount();
    if (shown.text().empty()) shown.set_text(Printable(phrases.Text("menu.how_many")));
  } else if (asked->has_line()) {
    shown.mutable_line()->set_most_bytes(limits::kMaxSpeechBytes);
    const bool has_both = !shown.text().empty() && !asked->line().empty();
    shown.set_text(shown.text() + (has_both ? "\n" : "") + asked->line());
  } else {
    shown.set_text(asked->confirm());
    shown.add_choices()->set_label(Printable(phrases.Text("menu.yes")));
    shown.add_choices()->set_label(Printable(phrases.Text("menu.no")));
  }
  return shown;
}

void OpenMenu::Back() { asking_ ? Turn(std::nullopt) : Close(); }

void OpenMenu::Turn(std::optional<int> asking) {
  asking_ = asking;
  serial_ = ++last_serial_;
}

void OpenMenu::Close() {
  menu_.Clear();
  asking_.reset();
  serial_ = 0;
}

}  // namespace realmkeep::players
