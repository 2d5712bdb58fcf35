#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/display/text.h"
#include "dungeon/kit/common.h"
#include "proto/id_bytes.h"
#include "proto/protocol.pb.h"
#include "proto/serialized.h"
#include "realm/gateway/conversations.h"
#include "realm/players/realm_commands.h"

namespace realmkeep::gateway {
namespace {

constexpr int kMostObjectsPerCommand = 8;
constexpr std::chrono::seconds kClockPeriod{10};

static_assert(static_cast<int>(kit::Channel::kWhisper) == protocol::Speech::WHISPER &&
              static_cast<int>(kit::Channel::kParty) == protocol::Speech::PARTY);

class ProtocolConversation final : public Conversation {
 public:
  ProtocolConversation(Setting setting, Transport transport, uint16_t udp_port)
      : Conversation(std::move(setting)),
        transport_(transport),
        udp_port_(udp_port),
        chime_(loop()) {}

 private:
  void Read(std::string_view bytes) override {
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
    if (message.has_ack()) lobby().Acknowledge(*account(), *this, message.ack());
    Guesses guesses;
    if (!message.guesses().empty()) {
      guesses = std::make_shared<std::vector<chains::Guess>>(message.guesses().begin(),
                                                             message.guesses().end());
    }
    if (!message.has_command()) {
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
    Submit(std::move(order));
    return absl::OkStatus();
  }

  absl::Status LogIn(const protocol::Login& login) {
    if (login.version() != protocol::VERSION) {
      return Invalid("this realm speaks version {} of the protocol, not {}", int{protocol::VERSION},
                     login.version());
    }
    if (transport_ == Transport::kUdp) {
      RK_ASSIGN_OR_RETURN(const players::Account* const admitted,
                          lobby().authenticator().Redeem(login.ticket()));
      Welcome(*admitted);
      return absl::OkStatus();
    }
    if (login.want_ticket() && udp_port_ == 0) {
      return lobby().phrases()->Refusal("login.no_udp");
    }
    Identify({login.name(), login.password(), login.create()},
             [this, wants_ticket = login.want_ticket()](
                 const absl::StatusOr<const players::Account*>& verdict) {
               if (!verdict.ok()) return Refuse(verdict.status());
               wants_ticket ? GiveTicket(**verdict) : Welcome(**verdict);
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

  void Welcome(const players::Account& admitted) {
    protocol::ServerMessage message;
    protocol::Welcome& welcome = *message.mutable_welcome();
    welcome.set_version(protocol::VERSION);
    welcome.set_realm(Printable(lobby().settings().name));
    welcome.set_account(admitted.name());
    welcome.set_role(std::string(command::NameOf(players::RoleOf(admitted))));
    welcome.set_character(IdToBytes(players::CharacterOf(admitted)));
    Write(Serialized(message));
    TellTime();
    Enter(admitted);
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

  void Refuse(const absl::Status& why) { Dismiss(display::SentenceOf(MessageOf(why))); }

  std::optional<command::Screen> screen() const override { return std::nullopt; }

  void OnSeated() override {
    std::shared_ptr<const std::string> latest = lobby().Schema();
    if (latest != schema_) Write(*latest);
    schema_ = std::move(latest);
  }

  void Tell(std::string text, uint32_t refused) override {
    protocol::ServerMessage message;
    message.mutable_text()->set_text(std::move(text));
    message.mutable_text()->set_refused(refused);
    Write(Serialized(message));
  }

  void Quote(std::string text, const Voice& voice, std::string_view /*channel*/) override {
    protocol::ServerMessage message;
    protocol::Speech& speech = *message.mutable_text()->mutable_speech();
    speech.set_channel(static_cast<protocol::Speech::Channel>(voice.channel));
    speech.set_speaker(IdToBytes(voice.speaker));
    speech.set_words(
        Printable(text.substr(text.size() - std::min<size_t>(voice.word_bytes, text.size()))));
    message.mutable_text()->set_text(std::move(text));
    Write(Serialized(message));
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

  void WriteGoodbye(const std::string& reason, bool will_pass) override {
    protocol::ServerMessage message;
    message.mutable_goodbye()->set_reason(reason);
    message.mutable_goodbye()->set_come_back(will_pass || lobby().is_closed());
    Write(Serialized(message));
  }

  const Transport transport_;
  const uint16_t udp_port_;
  net::Timer chime_;
  uint32_t last_command_ = 0;
  std::shared_ptr<const std::string> schema_;
};

}  // namespace

std::shared_ptr<Conversation> TalkProtocol(Conversation::Setting setting, Transport transport,
                                           uint16_t udp_port) {
  return std::make_shared<ProtocolConversation>(std::move(setting), transport, udp_port);
}

}  // namespace realmkeep::gateway
