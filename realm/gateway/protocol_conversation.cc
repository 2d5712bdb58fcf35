#include <algorithm>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/display/text.h"
#include "dungeon/kit/common.h"
#include "proto/id_bytes.h"
#include "proto/protocol.pb.h"
#include "proto/serialized.h"
#include "proto/wire.h"
#include "realm/gateway/conversations.h"
#include "realm/players/realm_commands.h"

namespace realmkeep::gateway {
namespace {

constexpr int kMostObjectsPerCommand = 8;
constexpr std::chrono::seconds kClockPeriod{10};
constexpr Milliseconds kLeastSilence{1000};
// What was sent this long before a client last spoke is taken to have reached it.
constexpr Milliseconds kRoundTrip{500};

static_assert(static_cast<int>(kit::Channel::kWhisper) == protocol::Speech::WHISPER &&
              static_cast<int>(kit::Channel::kParty) == protocol::Speech::PARTY);

class ProtocolConversation final : public Conversation {
 public:
  ProtocolConversation(Setting setting, Transport transport, uint16_t udp_port)
      : Conversation(std::move(setting)),
        transport_(transport),
        udp_port_(udp_port),
        chime_(loop()),
        watch_(loop()) {}

 private:
  void Read(std::string_view bytes) override {
    heard_at_ = net::Loop::Now();
    unconfirmed_.DropBefore(heard_at_ - kRoundTrip);
    if (const absl::Status heard = Hear(bytes); !heard.ok()) Refuse(heard);
  }

  absl::Status Hear(std::string_view bytes) {
    protocol::ClientMessage message;
    if (bytes.size() > limits::kMaxClientMessageBytes ||
        !message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
      return Invalid("that is no ClientMessage of up to {} bytes", limits::kMaxClientMessageBytes);
    }
    if (message.has_login() != (account() == nullptr) || is_identifying()) {
      return Invalid("a Login must come first, and once");
    }
    if (message.has_login()) return LogIn(message.login());
    if (message.ping() != 0) {
      protocol::ServerMessage answer;
      answer.set_pong(message.ping());
      Write(Serialized(answer));
    }
    Guesses guesses;
    if (!message.guesses().empty()) {
      guesses = std::make_shared<std::vector<chains::Guess>>(message.guesses().begin(),
                                                             message.guesses().end());
    }
    if (!message.has_command()) {
      if (message.has_ack()) lobby().Acknowledge(*account(), *this, message.ack());
      if (guesses != nullptr) lobby().Check(*account(), *this, guesses);
      return absl::OkStatus();
    }

    const protocol::Command& command = message.command();
    if (command.number() != ++last_command_)
      return Invalid("the next command's number is {}", last_command_);
    if (command.objects_size() > kMostObjectsPerCommand) {
      return Invalid("a command names up to {} objects", kMostObjectsPerCommand);
    }
    Order order{.number = command.number(),
                .ghosts = {command.objects().begin(), command.objects().end()},
                .scene = message.ack().scene(),
                .seen = message.ack().latest(),
                .guesses = std::move(guesses)};
    order.command.words = command::ReadCommand(command.line());
    order.command.serial = command.input().serial();
    order.command.held_ms = command.input().held_ms();
    if (command.has_answer()) order.answer = command.answer();
    if (command.has_account_change()) order.account_change = command.account_change();
    Submit(std::move(order), message.has_ack() ? &message.ack() : nullptr);
    return absl::OkStatus();
  }

  absl::Status LogIn(const protocol::Login& login) {
    if (login.version() < protocol::VERSION || login.version() > protocol::VERSION_2) {
      return Invalid("this realm speaks version 2 or version 1 of the protocol, not {}",
                     login.version());
    }
    version_ = std::clamp<uint32_t>(login.newest_version(), login.version(), protocol::VERSION_2);
    if (login.max_silence_ms() != 0)
      max_silence_ = std::max(Milliseconds(login.max_silence_ms()), kLeastSilence);
    wants_token_ = login.want_token();
    if (login.pass().empty()) token_ = login.token();
    login_ = login.resumes();
    if (transport_ == Transport::kUdp) {
      RK_ASSIGN_OR_RETURN(const players::Account* const admitted,
                          lobby().authenticator().Redeem(login.ticket(), host()));
      Admit(*admitted);
      return absl::OkStatus();
    }
    if (login.want_ticket() && udp_port_ == 0) {
      return lobby().phrases()->Refusal("login.no_udp");
    }
    Identify({login.name(), login.password(), login.create(), /*host=*/"", token_, login.pass()},
             [this, wants_ticket = login.want_ticket()](
                 const absl::StatusOr<const players::Account*>& verdict) {
               is_token_refused_ = !token_.empty() && absl::IsPermissionDenied(verdict.status());
               if (!verdict.ok()) return Refuse(verdict.status());
               wants_ticket ? GiveTicket(**verdict) : Admit(**verdict);
             });
    return absl::OkStatus();
  }

  void GiveTicket(const players::Account& admitted) {
    protocol::ServerMessage message;
    message.mutable_ticket()->set_secret(lobby().authenticator().IssueTicket(admitted));
    message.mutable_ticket()->set_port(udp_port_);
    Write(Serialized(message));
    Dismiss("Go on over UDP.");
  }

  void Admit(const players::Account& admitted) {
    const absl::StatusOr<uint64_t> login = lobby().NumberLogin(admitted, login_);
    if (!login.ok()) return Refuse(login.status());
    login_ = *login;
    Welcome(admitted);
    TellTime();
    heard_at_ = net::Loop::Now();
    if (max_silence_) Watch();
    Enter(admitted);
  }

  void Welcome(const players::Account& admitted) {
    if (wants_token_ && token_.empty()) token_ = tokens().Issue(admitted);
    protocol::ServerMessage message;
    protocol::Welcome& welcome = *message.mutable_welcome();
    welcome.set_version(version_);
    welcome.set_realm(Printable(lobby().settings().name));
    welcome.set_account(admitted.name());
    welcome.set_role(std::string(command::NameOf(players::RoleOf(admitted))));
    welcome.set_character(IdToBytes(players::CharacterOf(admitted)));
    welcome.set_token(token_);
    welcome.set_login(login_);
    Write(Serialized(message));
  }

  // A hidden page's timers may all but stand still, but it still hears. So it is given something to
  // answer before its time is up.
  void Watch() {
    if (is_over()) return;
    const Duration third = *max_silence_ / 3;
    if (Silence() >= *max_silence_) return GiveUpOn(display::SentenceOf(Phrase("goodbye.silent")));
    if (Silence() >= third) TellTime();
    watch_.At(heard_at_ + (Silence() / third + 1) * third + Milliseconds(1), [this] { Watch(); });
  }

  Duration Silence() const { return net::Loop::Now() - heard_at_; }

  players::MissedTexts TakeMissedTexts() override {
    if (!max_silence_ || Silence() < *max_silence_ / 2) return {};
    return std::exchange(unconfirmed_, {});
  }

  void Remember(const std::string& text) {
    if (max_silence_ && !text.empty()) unconfirmed_.Add(net::Loop::Now(), text);
  }

  players::Tokens& tokens() const { return lobby().authenticator().tokens(); }
  std::string_view token() const override { return token_; }
  uint64_t login() const override { return login_; }

  void OnPasswordChanged() override {
    const bool had_token = !std::exchange(token_, "").empty();
    wants_token_ |= had_token;
    if (wants_token_) Welcome(*account());
  }

  void TellTime() {
    if (is_over()) return;
    const Calendar& calendar = lobby().settings().calendar;
    protocol::ServerMessage message;
    protocol::Clock& clock = *message.mutable_clock();
    clock.set_elapsed_ms(std::chrono::duration_cast<Milliseconds>(lobby().GameTime()).count());
    clock.set_day_ms(calendar.day.count());
    clock.set_days_per_moon(calendar.days_per_moon);
    clock.set_days_per_season(calendar.days_per_season);
    Write(Serialized(message));
    chime_.After(kClockPeriod, [this] { TellTime(); });
  }

  void Refuse(const absl::Status& why) {
    std::string reason = display::SentenceOf(MessageOf(why));
    absl::IsUnavailable(why) ? SendAway(reason) : Dismiss(std::move(reason));
  }

  std::optional<command::Screen> screen() const override { return std::nullopt; }

  bool takes_brief_packets() const override { return version_ >= protocol::VERSION_2; }

  void OnSeated() override {
    std::shared_ptr<const std::string> latest = lobby().Schema();
    if (latest != schema_) Write(*latest);
    schema_ = std::move(latest);
  }

  void Tell(std::string text, uint32_t refused) override {
    Remember(text);
    protocol::ServerMessage message;
    message.mutable_text()->set_text(std::move(text));
    message.mutable_text()->set_refused(refused);
    Write(Serialized(message));
  }

  void Quote(std::string text, const Voice& voice, std::string_view /*channel*/) override {
    Remember(text);
    // A crowd hears each word, so this is not built as a message first.
    using protocol::Speech, protocol::Text;
    const std::string_view words = std::string_view(text).substr(
        text.size() - std::min<size_t>(voice.word_bytes, text.size()));
    const std::string printable = Printable(words);
    std::string speech, whole;
    wire::AppendNumberField(Speech::kChannelFieldNumber, voice.channel, speech);
    wire::AppendBytesField(Speech::kSpeakerFieldNumber, IdToBytes(voice.speaker), speech);
    if (version_ >= protocol::VERSION_2 && printable == words) {
      wire::AppendNumberField(Speech::kWordBytesFieldNumber, words.size(), speech);
    } else {
      wire::AppendBytesField(Speech::kWordsFieldNumber, printable, speech);
    }
    wire::AppendBytesField(Text::kTextFieldNumber, text, whole);
    wire::AppendBytesField(Text::kSpeechFieldNumber, speech, whole);
    Write(wire::BytesField(protocol::ServerMessage::kTextFieldNumber, whole),
          voice.speaker == players::CharacterOf(*account()) ? net::Wire::kReliable
                                                            : net::Wire::kMayWait);
  }

  void Show(std::string view) override { Write(std::move(view), net::Wire::kMayBeLost); }

  void ShowMenu(const protocol::Menu& menu) override {
    protocol::ServerMessage message;
    *message.mutable_menu() = menu;
    Write(Serialized(message));
  }

  void ShowPanel(const protocol::Panel& panel) override {
    protocol::ServerMessage message;
    *message.mutable_panel() = panel;
    Write(Serialized(message));
  }

  void ShowCue(const protocol::Cue& cue, const std::string& /*told*/) override {
    protocol::ServerMessage message;
    *message.mutable_cue() = cue;
    Write(Serialized(message));
  }

  void SendOnward(const players::Onward& onward) override { onward_ = onward; }

  void WriteGoodbye(const std::string& reason, bool will_pass) override {
    protocol::ServerMessage message;
    if (onward_) {
      protocol::Onward& onward = *message.mutable_goodbye()->mutable_onward();
      onward.set_realm(onward_->realm);
      onward.set_url(onward_->page);
      onward.set_pass(onward_->pass);
    }
    message.mutable_goodbye()->set_reason(reason);
    message.mutable_goodbye()->set_come_back(will_pass || lobby().is_closed());
    message.mutable_goodbye()->set_token_void(
        is_token_refused_ ||
        (account() != nullptr && !token_.empty() && !tokens().IsValid(*account(), token_)));
    Write(Serialized(message));
  }

  const Transport transport_;
  const uint16_t udp_port_;
  net::Timer chime_;
  uint32_t version_ = protocol::VERSION;
  uint32_t last_command_ = 0;
  std::shared_ptr<const std::string> schema_;

  bool wants_token_ = false;
  std::string token_;
  bool is_token_refused_ = false;
  uint64_t login_ = 0;
  std::optional<players::Onward> onward_;

  // The longest that the client has promised to be silent.
  std::optional<Duration> max_silence_;
  net::Timer watch_;
  Time heard_at_;
  players::MissedTexts unconfirmed_;
};

}  // namespace

std::shared_ptr<Conversation> TalkProtocol(Conversation::Setting setting, Transport transport,
                                           uint16_t udp_port) {
  return std::make_shared<ProtocolConversation>(std::move(setting), transport, udp_port);
}

}  // namespace realmkeep::gateway
