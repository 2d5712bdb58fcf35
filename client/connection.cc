#include "client/connection.h"

#include <algorithm>

#include "base/net/wire.h"
#include "base/status.h"
#include "client/brief_reader.h"
#include "proto/id_bytes.h"
#include "proto/serialized.h"

namespace realmkeep::client {
namespace {

void SpellOutWords(protocol::Text& text) {
  protocol::Speech& speech = *text.mutable_speech();
  const size_t size = text.text().size();
  speech.set_words(text.text().substr(size - std::min<size_t>(speech.word_bytes(), size)));
  speech.clear_word_bytes();
}

}  // namespace

class Connection::Line : public std::enable_shared_from_this<Line> {
 public:
  Line(net::Loop& loop, Options options, Handlers handlers)
      : loop_(loop), options_(std::move(options)), handlers_(std::move(handlers)) {}

  void Dial() {
    std::string_view url = options_.url;
    const bool tls = url.starts_with("wss://");
    if (!tls && !url.starts_with("ws://"))
      return Use(Invalid("{} begins with neither ws:// nor wss://", url), {});
    url.remove_prefix(url.find("//") + 2);
    const size_t slash = std::min(url.find('/'), url.size());
    address_ = url.substr(0, slash);
    if (address_.ends_with(']') || address_.find(':') == address_.npos)
      address_ += tls ? ":443" : ":80";
    const std::string path(url.size() > slash + 1 ? url.substr(slash) : "/play");

    protocol::Login login;
    login.set_name(options_.name);
    login.set_password(options_.password);
    login.set_create(options_.create);
    login.set_want_ticket(options_.udp);
    login.set_want_token(options_.want_token);
    login.set_token(options_.token);
    login.set_resumes(options_.resumes);
    Use(net::DialWeb(loop_, {address_, path, tls, options_.authorities}, NewEar()), login);
  }

  void HangUp() {
    // No ear has this number.
    ++ears_;
    if (const auto wire = wire_.lock()) wire->Close();
  }

  uint32_t Answer(uint32_t choice, std::string_view entry) {
    protocol::Command command;
    protocol::Answer& answer = *command.mutable_answer();
    answer.set_serial(menu.serial());
    answer.set_choice(choice);
    answer.set_entry(std::string(entry));
    return Give(std::move(command));
  }

  uint32_t Give(protocol::Command command) {
    protocol::ClientMessage& message = unsent_.emplace_back();
    command.set_number(++last_command_);
    *message.mutable_command() = std::move(command);
    *message.mutable_ack() = view.ack();
    if (character) SendCommands();
    return last_command_;
  }

  void SetPaused(bool paused) {
    paused_ = paused;
    if (const auto wire = wire_.lock()) wire->SetPaused(paused);
  }

  View view;
  protocol::Menu menu;
  protocol::Panel panel;
  // Nil until the welcome.
  ObjectId character;
  uint64_t bytes_received = 0;

 private:
  // Passes on what one wire hears, for as long as that is the line's.
  struct Ear final : net::Party {
    void OnMessage(std::string_view bytes) override {
      if (const auto self = line.lock(); self && self->ears_ == number) self->Hear(bytes);
    }
    void OnClosed(std::string_view why) override {
      if (const auto self = line.lock(); self && self->ears_ == number) self->End(why);
    }

    std::weak_ptr<Line> line;
    int number = 0;
  };

  std::shared_ptr<Ear> NewEar() {
    auto ear = std::make_shared<Ear>();
    ear->line = weak_from_this();
    ear->number = ++ears_;
    return ear;
  }

  void Use(const net::Dialled& dialled, const protocol::Login& login) {
    if (!dialled.ok()) {
      return loop_.Post(
          [ear = NewEar(), why = dialled.status()] { ear->OnClosed(MessageOf(why)); });
    }
    wire_ = *dialled;
    protocol::ClientMessage message;
    *message.mutable_login() = login;
    message.mutable_login()->set_version(protocol::VERSION);
    message.mutable_login()->set_newest_version(options_.newest_version);
    Send(message, net::Wire::kReliable);
  }

  void Hear(std::string_view bytes) {
    bytes_received += bytes.size();
    protocol::ServerMessage message;
    if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
      return End("the server sent what is no ServerMessage");
    }
    // Over UDP a packet can overtake the welcome.
    const bool takes_packets = character && !(paused_ && options_.udp);
    if (message.has_packet() && takes_packets) Hear(message.packet());
    if (message.has_brief_packet() && takes_packets) {
      const auto packet = brief_reader_.Expand(message.brief_packet(), view.ack());
      packet ? Hear(*packet) : End("the server sent a packet that makes no sense");
    }
    if (message.text().speech().word_bytes() != 0) SpellOutWords(*message.mutable_text());
    if (message.has_text() && handlers_.on_text) handlers_.on_text(message.text());
    if (message.has_menu()) menu = message.menu();
    if (message.has_menu() && handlers_.on_menu) handlers_.on_menu(message.menu());
    if (message.has_panel()) panel = message.panel();
    if (message.has_panel() && handlers_.on_panel) handlers_.on_panel(message.panel());
    if (message.has_cue() && handlers_.on_cue) handlers_.on_cue(message.cue());
    if (message.has_schema()) view.Apply(message.schema());
    if (message.has_goodbye()) End(message.goodbye().reason());
    if (message.has_ticket()) {
      HangUp();
      protocol::Login login;
      login.set_ticket(message.ticket().secret());
      const std::string address =
          fmt::format("{}:{}", net::HostOf(address_), message.ticket().port());
      Use(net::DialUdp(loop_, address, NewEar()), login);
    }
    if (message.has_welcome()) {
      character = IdFromBytes(message.welcome().character());
      SendCommands();
      if (handlers_.on_welcome) handlers_.on_welcome(message.welcome());
    }
  }

  void Hear(const protocol::Packet& packet) {
    const bool applied = view.Apply(packet);
    if (packet.wants_ack()) {
      protocol::ClientMessage message;
      *message.mutable_ack() = view.ack();
      Send(message, net::Wire::kMayBeLost);
    }
    if (applied && handlers_.on_packet) handlers_.on_packet(packet);
  }

  void SendCommands() {
    for (const protocol::ClientMessage& message : unsent_) Send(message, net::Wire::kReliable);
    unsent_.clear();
  }

  void Send(const protocol::ClientMessage& message, net::Wire::Delivery delivery) const {
    if (const auto wire = wire_.lock()) wire->Write(Serialized(message), delivery);
  }

  void End(std::string_view reason) {
    HangUp();
    if (handlers_.on_closed) handlers_.on_closed(reason);
  }

  net::Loop& loop_;
  const Options options_;
  const Handlers handlers_;
  std::string address_;
  std::weak_ptr<net::Wire> wire_;
  int ears_ = 0;
  uint32_t last_command_ = 0;
  std::vector<protocol::ClientMessage> unsent_;
  BriefReader brief_reader_;
  bool paused_ = false;
};

Connection::Connection(net::Loop& loop, Options options, Handlers handlers)
    : line_(std::make_shared<Line>(loop, std::move(options), std::move(handlers))) {
  line_->Dial();
}

Connection::~Connection() { line_->HangUp(); }

uint32_t Connection::Command(std::string_view line, const std::vector<uint32_t>& objects) {
  protocol::Command command;
  command.set_line(std::string(line));
  command.mutable_objects()->Assign(objects.begin(), objects.end());
  return line_->Give(std::move(command));
}

uint32_t Connection::Choose(uint32_t choice) { return line_->Answer(choice, ""); }
uint32_t Connection::Enter(std::string_view entry) { return line_->Answer(0, entry); }
uint32_t Connection::CloseMenu() { return line_->Answer(0, ""); }

const View& Connection::view() const { return line_->view; }
const protocol::Menu& Connection::menu() const { return line_->menu; }
const protocol::Panel& Connection::panel() const { return line_->panel; }
const protocol::Ghost* Connection::self() const { return line_->view.Find(line_->character); }
uint64_t Connection::bytes_received() const { return line_->bytes_received; }
void Connection::SetPaused(bool paused) { line_->SetPaused(paused); }

}  // namespace realmkeep::client
