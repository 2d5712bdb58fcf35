#include <fmt/format.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/display/text.h"
#include "realm/directory/realm_directory.h"
#include "realm/gateway/conversations.h"
#include "realm/gateway/gmcp.h"
#include "realm/gateway/telnet.h"
#include "realm/gateway/terminal.h"
#include "realm/players/menu_text.h"
#include "realm/players/passwords.h"

namespace realmkeep::gateway {
namespace {

using command::Words;
using protocol::AccountChange;
using Answers = std::vector<std::string>;

constexpr int kTriesPerConnection = 5;
// A window with fewer columns or rows is taken for a mistake.
constexpr int kLeastWindow = 8;

// Whether the lobby may answer it with AskForAccountChange.
bool MayBringQuestions(const Words& words) {
  return (words.verb == "password" && words.text.empty()) ||
         (words.verb == "account" && command::Lower(words.text) == "delete");
}

std::string_view ChannelOf(const Voice& voice, std::string_view named) {
  if (!named.empty()) return named;
  return voice.channel == protocol::Speech::WHISPER ? "whisper"
         : voice.channel == protocol::Speech::PARTY ? "party"
                                                    : "say";
}

std::string_view KeyOfWay(std::string_view exit) {
  if (exit == "n") return "telnet.ways.n";
  if (exit == "s") return "telnet.ways.s";
  if (exit == "ne") return "telnet.ways.ne";
  if (exit == "nw") return "telnet.ways.nw";
  if (exit == "se") return "telnet.ways.se";
  if (exit == "sw") return "telnet.ways.sw";
  return exit == "e" ? "telnet.ways.e" : "telnet.ways.w";
}

class TelnetConversation final : public Conversation {
 public:
  TelnetConversation(Setting setting, const RealmDirectory& directory,
                     std::function<Listing()> describe)
      : Conversation(std::move(setting)),
        directory_(directory),
        describe_(std::move(describe)),
        lull_(loop()) {
    Say(Phrase("telnet.greeting", {{"realm", Printable(lobby().settings().name)}}) + '\n' +
        Phrase("telnet.how_to_enter"));
  }

 private:
  // Questions whose answers are typed unseen.
  struct Interview {
    // Keys of the phrasebook.
    std::vector<std::string_view> questions;
    std::function<void(const Answers&)> then;
    Answers answers;
  };

  void Read(std::string_view bytes) override {
    telnet_.Read(bytes);
    if (telnet_.interrupted()) return SayGoodbye();
    if (telnet_.is_broken()) return Dismiss(Phrase("telnet.garbled"));
    if (telnet_.TakeListingRequest()) telnet_.SendListing(describe_());
    gmcp_.Read();
    ReadHeld();
  }

  // What was typed ahead still counts.
  void OnEndOfInput() override {
    telnet_.EndInput();
    input_ended_ = true;
    ReadHeld();
  }

  void ReadHeld() override {
    while (!is_identifying() && !is_over()) {
      // What follows may be a password, which must not be taken for a command.
      if (may_be_asked_ && lobby().WaitingCommands(*account()) != 0) break;
      may_be_asked_ = false;
      if (telnet_.lines().empty()) {
        if (std::exchange(input_ended_, false)) account() != nullptr ? Play("quit") : SayGoodbye();
        break;
      }
      const Telnet::Line line = std::move(telnet_.lines().front());
      telnet_.lines().pop_front();
      if (line.too_long) {
        Say(Phrase("telnet.line_too_long", {{"most", limits::kMaxClientMessageBytes}}));
      } else if (interview_) {
        TakeAnswer(line.text);
      } else if (account() != nullptr) {
        Play(line.text);
      } else {
        Greet(line.text);
      }
    }
    Flush();
  }

  bool holds_input() const override { return !telnet_.lines().empty(); }

  void Greet(std::string_view line) {
    const auto [verb, rest] = Words::Of(line);
    // A web page can have a browser send a request here, with commands in its body.
    if (verb == "quit" || rest.find(" HTTP/1.") != rest.npos) return SayGoodbye();
    if (verb.empty()) return;
    if (verb == "pass" && !rest.empty()) return LogIn({.pass = rest});
    if ((verb != "create" && verb != "login") || rest.empty())
      return Say(Phrase("telnet.how_to_enter"));
    const players::Credentials credentials{.name = rest.substr(0, rest.find_first_of(" \t")),
                                           .password = std::string(players::PasswordOn(line)),
                                           .create = verb == "create"};
    if (!credentials.password.empty()) return LogIn(credentials);
    std::vector<std::string_view> questions{"telnet.password"};
    if (credentials.create) questions.emplace_back("telnet.password_again");
    Begin({std::move(questions), [this, credentials](const Answers& answers) {
             if (answers.front() != answers.back()) return Say(Phrase("telnet.passwords_differ"));
             LogIn({credentials.name, answers.front(), credentials.create});
           }});
  }

  void LogIn(const players::Credentials& credentials) {
    Identify(credentials, [this](const absl::StatusOr<const players::Account*>& verdict) {
      if (verdict.ok()) {
        gmcp_.SetName((*verdict)->name());
        Say(Phrase("telnet.welcome", {{"name", (*verdict)->name()}}));
        return Enter(**verdict);
      }
      Say(display::SentenceOf(MessageOf(verdict.status())));
      if (absl::IsUnavailable(verdict.status())) return Say(Phrase("telnet.come_back"));
      if (++failures_ == kTriesPerConnection) Dismiss(Phrase("telnet.too_many_tries"));
    });
  }

  bool AskForAccountChange(AccountChange::KindCase kind) override {
    if (interview_) return false;
    const bool erases = kind == AccountChange::kErase;
    if (erases) Say(Phrase("telnet.deletion_warning", {{"name", account()->name()}}));
    std::vector<std::string_view> questions{"telnet.password"};
    if (!erases)
      questions = {"telnet.old_password", "telnet.new_password", "telnet.password_again"};
    Begin({std::move(questions), [this, erases](const Answers& answers) {
             if (!erases && answers[1] != answers[2]) return Say(Phrase("telnet.passwords_differ"));
             AccountChange change;
             change.set_password(answers[0]);
             erases ? change.set_erase(true) : change.set_new_password(answers[1]);
             Submit({.account_change = std::move(change)});
           }});
    return true;
  }

  void Begin(Interview interview) {
    interview_ = std::move(interview);
    telnet_.HideTyping(true);
    Ask();
  }

  void Ask() {
    telnet_.Prompt(Phrase(interview_->questions[interview_->answers.size()]));
    Flush();
  }

  void TakeAnswer(const std::string& line) {
    telnet_.Print("\n");
    const bool cancels = account() != nullptr && line.empty() && interview_->answers.empty();
    interview_->answers.push_back(line);
    if (!cancels && interview_->answers.size() < interview_->questions.size()) return Ask();
    const Interview done = std::move(*interview_);
    interview_.reset();
    telnet_.HideTyping(false);
    cancels ? Say(Phrase("telnet.cancelled")) : done.then(done.answers);
  }

  void Play(std::string_view line) {
    const Words words = command::ReadCommand(line);
    if (words.verb.empty()) return;
    if (!awaits_line_ && (words.verb == "color" || words.verb == "colour")) {
      wants_color_ = words.text.empty() ? !is_colored() : command::Lower(words.text) != "off";
      return Say(Phrase(is_colored() ? "telnet.color_on" : "telnet.color_off"));
    }
    may_be_asked_ = MayBringQuestions(words);
    Submit({.command = {words}, .typed = std::string(line)});
  }

  const Terminal& terminal() const { return telnet_.terminal(); }

  bool is_colored() const {
    return wants_color_.value_or(terminal().colors != Terminal::Colors::kNone);
  }

  std::optional<command::Screen> screen() const override {
    command::Screen screen{.colored = is_colored()};
    if (terminal().columns >= kLeastWindow) screen.columns = terminal().columns;
    if (terminal().rows >= kLeastWindow) screen.rows = terminal().rows;
    // That leaves room for no map.
    if (terminal().is_screen_reader) screen.rows = 0;
    return screen;
  }

  void OnSeated() override {
    is_seated_ = true;
    Flush();
  }

  void Tell(std::string text, uint32_t /*refused*/) override {
    if (!text.empty()) Say(text);
  }

  void Quote(std::string text, const Voice& voice, std::string_view channel) override {
    if (telnet_.has_gmcp()) {
      const std::optional<AccountEntry> talker = directory_.AccountOf(voice.speaker);
      gmcp_.SendSpeech(ChannelOf(voice, channel), talker ? talker->name : "", text);
    }
    Say(terminal().columns >= kLeastWindow ? WrapAndIndent(text, terminal().columns) : text);
  }

  void Show(std::string view) override {
    telnet_.Print(terminal().colors == Terminal::Colors::k256 ? view : ToSixteenColors(view));
    if (!terminal().is_screen_reader) return Flush();
    std::vector<std::string> ways;
    for (const std::string& exit : exits_) ways.push_back(Phrase(KeyOfWay(exit)));
    Say(ways.empty() ? Phrase("telnet.no_exits")
                     : Phrase("telnet.exits", {{"ways", fmt::to_string(fmt::join(ways, ", "))}}));
  }

  void ShowSituation(const proto::Situation& situation) override {
    exits_.assign(situation.exits().begin(), situation.exits().end());
    gmcp_.SetSituation(situation);
    Flush();
  }

  void ShowPanel(const protocol::Panel& panel) override {
    gmcp_.SetPanel(panel);
    Flush();
  }

  void ShowMenu(const protocol::Menu& menu) override {
    awaits_line_ = menu.has_line();
    gmcp_.SetMenu(menu);
    Tell(display::PrintableLines(players::MenuInWords(menu, *lobby().phrases())), 0);
    Flush();
  }

  void ShowCue(const protocol::Cue& /*cue*/, const std::string& told) override { Tell(told, 0); }

  void SendOnward(const players::Onward& onward) override {
    if (!onward.telnet.empty()) {
      directions_ +=
          Phrase(onward.pass.empty() ? "link.player.home_by_telnet" : "link.player.by_telnet",
                 {{"address", onward.telnet}, {"pass", onward.pass}}) +
          '\n';
    }
    if (onward.page.empty()) return;
    const std::string page = onward.page + (onward.pass.empty() ? "/" : "/#pass=" + onward.pass);
    directions_ += Phrase("link.player.by_page", {{"page", page}}) + '\n';
  }

  void SayGoodbye() { Dismiss(display::SentenceOf(Phrase("goodbye.quit"))); }

  void WriteGoodbye(const std::string& reason, bool /*will_pass*/) override {
    telnet_.HideTyping(false);
    gmcp_.SendGoodbye(reason);
    telnet_.Print(reason + '\n' + directions_);
    telnet_.EndOutput();
    Flush();
  }

  void Say(const std::string& line) {
    telnet_.Print(line + '\n');
    Flush();
  }

  // The prompt waits for the loop's next round, so that it follows all that one turn has to say.
  void Flush() {
    if (std::string output = telnet_.TakeOutput(); !output.empty()) Write(std::move(output));
    if (is_over() || telnet_.is_at_prompt() || !(interview_ || telnet_.wants_prompts())) return;
    if (!std::exchange(is_prompt_booked_, true)) lull_.After({}, [this] { Prompt(); });
  }

  void Prompt() {
    is_prompt_booked_ = false;
    if (is_over() || is_identifying() || telnet_.is_at_prompt()) return;
    if (interview_) return Ask();
    if (account() != nullptr && (!is_seated_ || lobby().WaitingCommands(*account()) != 0)) return;
    if (!telnet_.wants_prompts()) return;
    telnet_.Prompt(Phrase("telnet.prompt"));
    Flush();
  }

  const RealmDirectory& directory_;
  const std::function<Listing()> describe_;
  Telnet telnet_;
  Gmcp gmcp_{telnet_};
  net::Timer lull_;
  std::optional<Interview> interview_;
  int failures_ = 0;
  // The player's own choice.
  std::optional<bool> wants_color_;
  std::vector<std::string> exits_;
  // To follow the goodbye.
  std::string directions_;
  bool is_seated_ = false;
  bool is_prompt_booked_ = false;
  bool may_be_asked_ = false;
  // A menu has asked for a line of text.
  bool awaits_line_ = false;
  bool input_ended_ = false;
};

}  // namespace

std::shared_ptr<Conversation> TalkTelnet(Conversation::Setting setting,
                                         const RealmDirectory& directory,
                                         std::function<Listing()> describe) {
  return std::make_shared<TelnetConversation>(std::move(setting), directory, std::move(describe));
}

}  // namespace realmkeep::gateway
