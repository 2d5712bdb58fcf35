#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/display/text.h"
#include "realm/gateway/conversations.h"
#include "realm/gateway/telnet.h"
#include "realm/players/menu_text.h"

namespace realmkeep::gateway {
namespace {

using command::Words;

constexpr int kTriesPerConnection = 5;

class TelnetConversation final : public Conversation {
 public:
  explicit TelnetConversation(Setting setting) : Conversation(std::move(setting)) {
    Say(Phrase("telnet.greeting", {{"realm", Printable(lobby().settings().name)}}) + '\n' +
        Phrase("telnet.how_to_enter"));
  }

 private:
  enum class Asking : uint8_t { kNothing, kPassword, kPasswordAgain };

  void Read(std::string_view bytes) override {
    telnet_.Read(bytes);
    if (telnet_.interrupted()) return SayGoodbye();
    ReadHeld();
    Flush();
  }

  // What was typed ahead still counts.
  void OnEndOfInput() override {
    telnet_.EndInput();
    input_ended_ = true;
    ReadHeld();
  }

  void ReadHeld() override {
    while (!is_identifying() && !is_over()) {
      if (telnet_.lines().empty()) {
        if (!std::exchange(input_ended_, false)) return;
        return account() != nullptr ? Play("quit") : SayGoodbye();
      }
      const Telnet::Line line = std::move(telnet_.lines().front());
      telnet_.lines().pop_front();
      if (line.too_long) {
        Say(Phrase("telnet.line_too_long", {{"most", limits::kMaxClientMessageBytes}}));
      } else if (asking_ != Asking::kNothing) {
        TakePassword(line.text);
      } else if (account() != nullptr) {
        Play(line.text);
      } else {
        Greet(line.text);
      }
    }
  }

  void Greet(std::string_view line) {
    const auto [verb, rest] = Words::Of(line);
    // A web page can have a browser send a request here, with commands in its body.
    if (verb == "quit" || rest.find(" HTTP/1.") != rest.npos) return SayGoodbye();
    if (verb.empty()) return;
    if ((verb != "create" && verb != "login") || rest.empty())
      return Say(Phrase("telnet.how_to_enter"));
    credentials_ = {.name = rest.substr(0, rest.find_first_of(" \t")),
                    .password = Words::Of(rest).text,
                    .create = verb == "create"};
    credentials_.password.empty() ? Ask(Asking::kPassword, Phrase("telnet.password")) : LogIn();
  }

  void Ask(Asking what, std::string_view prompt) {
    asking_ = what;
    telnet_.HideTyping(true);
    telnet_.Prompt(prompt);
    Flush();
  }

  void TakePassword(const std::string& line) {
    // Spaces around it are dropped, as they are when it stands on the line.
    const std::string password = Words::Of("- " + line).text;
    const bool is_first = std::exchange(asking_, Asking::kNothing) == Asking::kPassword;
    Say("");
    if (is_first) credentials_.password = password;
    if (is_first && credentials_.create)
      return Ask(Asking::kPasswordAgain, Phrase("telnet.password_again"));
    telnet_.HideTyping(false);
    Flush();
    password == credentials_.password ? LogIn() : Say(Phrase("telnet.passwords_differ"));
  }

  void LogIn() {
    Identify(std::exchange(credentials_, {}),
             [this](const absl::StatusOr<const players::Account*>& verdict) {
               if (verdict.ok()) {
                 Say(Phrase("telnet.welcome", {{"name", (*verdict)->name()}}));
                 return Enter(**verdict);
               }
               Say(display::SentenceOf(MessageOf(verdict.status())));
               if (++failures_ == kTriesPerConnection) Dismiss(Phrase("telnet.too_many_tries"));
             });
  }

  void Play(std::string_view line) {
    const Words words = command::ReadCommand(line);
    if (words.verb.empty()) return;
    if (!awaits_line_ && (words.verb == "color" || words.verb == "colour")) {
      colored_ = words.text.empty() ? !colored_ : command::Lower(words.text) != "off";
      return Say(Phrase(colored_ ? "telnet.color_on" : "telnet.color_off"));
    }
    Submit({.command = {words}, .typed = std::string(line)});
  }

  std::optional<command::Screen> screen() const override {
    constexpr int kFewest = 8;
    const command::Screen usual;
    return command::Screen{telnet_.columns() >= kFewest ? telnet_.columns() : usual.columns,
                           telnet_.rows() >= kFewest ? telnet_.rows() : usual.rows, colored_};
  }

  void OnSeated() override {}

  void Tell(std::string text, uint32_t /*refused*/) override {
    if (!text.empty()) Say(text);
  }

  void Show(std::string view) override {
    telnet_.Print(view);
    Flush();
  }

  void ShowMenu(const protocol::Menu& menu) override {
    awaits_line_ = menu.has_line();
    Tell(display::PrintableLines(players::MenuInWords(menu, *lobby().phrases())), 0);
  }

  void ShowCue(const protocol::Cue& /*cue*/, const std::string& told) override { Tell(told, 0); }

  void SayGoodbye() { Dismiss(display::SentenceOf(Phrase("goodbye.quit"))); }

  void WriteGoodbye(const std::string& reason, bool /*will_pass*/) override {
    telnet_.HideTyping(false);
    Say(reason);
  }

  void Say(std::string_view line) {
    telnet_.Print(line);
    telnet_.Print("\n");
    Flush();
  }

  void Flush() {
    if (std::string output = telnet_.TakeOutput(); !output.empty()) Write(std::move(output));
  }

  Telnet telnet_;
  players::Credentials credentials_;
  Asking asking_ = Asking::kNothing;
  int failures_ = 0;
  bool colored_ = true;
  // A menu has asked for a line of text.
  bool awaits_line_ = false;
  bool input_ended_ = false;
};

}  // namespace

std::shared_ptr<Conversation> TalkTelnet(Conversation::Setting setting) {
  return std::make_shared<TelnetConversation>(std::move(setting));
}

}  // namespace realmkeep::gateway
