#include "realm/link/line.h"

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "proto/id_bytes.h"
#include "proto/serialized.h"
#include "realm/link/identity.h"

namespace realmkeep::links {
namespace {

using proto::link::Frame;

// What each costs the other realm in time, so that no peer can keep the registrar busy.
constexpr Duration kRestPerFrame = std::chrono::microseconds(100);
constexpr size_t kBytesPerMicrosecond = 4;
// Well within what a wire keeps.
constexpr int kMessagesAtOnce = 32;

}  // namespace

Line::Line(Setting setting, std::string wanted, std::string host)
    : setting_(std::move(setting)),
      wanted_(std::move(wanted)),
      host_(std::move(host)),
      number_(IdFromBytes(RandomSecret(16)).low),
      tunnel_(setting_.credentials, /*is_caller=*/!wanted_.empty()),
      deadline_(setting_.loop),
      rest_(setting_.loop) {}

void Line::Begin(std::weak_ptr<net::Wire> wire) {
  wire_ = std::move(wire);
  deadline_.After(Milliseconds(limits::kMaxLinkSilenceMs) / 2,
                  [this] { End("there was no answer in time"); });
  Write();
}

void Line::End(const std::string& why) {
  const Phase phase = std::exchange(phase_, Phase::kOver);
  if (phase == Phase::kOver) return;
  if (phase != Phase::kShaking) {
    Frame frame;
    frame.set_goodbye(why);
    tunnel_.Send(Serialized(frame));
    is_writing_ = false;
    Write();
  }
  if (const auto wire = wire_.lock()) wire->Close();
  // A stranger has proved no key, and so has no say in what a link's owner is told.
  const std::string& key = wanted_.empty() ? tunnel_.peer_key() : wanted_;
  if (key.empty()) return;
  proto::LinkPetition petition;
  petition.mutable_ended()->set_line(number_);
  petition.mutable_ended()->set_key(key);
  petition.mutable_ended()->set_reason(why);
  setting_.ask(petition, [](const auto& /*answer*/) {});
}

void Line::OnMessage(std::string_view bytes) {
  if (phase_ == Phase::kOver) return;
  const absl::Status read = Read(bytes);
  if (read.ok()) return Write();
  End(fmt::format("{}{}", absl::IsInvalidArgument(read) ? "bad input: " : "", MessageOf(read)));
}

void Line::OnClosed(std::string_view why) {
  End(phase_ == Phase::kShaking
          ? fmt::format("cannot reach a realm with links at {} ({}); is it running, is that the "
                        "address of its page, and has it a key and a link?",
                        host_, why)
          : fmt::format("the connection has ended: {}", why));
}

absl::Status Line::Read(std::string_view bytes) {
  if (bytes.size() > limits::kMaxClientMessageBytes)
    return Invalid("a message is past the limit of {} bytes", limits::kMaxClientMessageBytes);
  RK_RETURN_IF_ERROR(tunnel_.Feed(bytes));
  if (phase_ == Phase::kShaking) {
    if (tunnel_.peer_key().empty()) return absl::OkStatus();
    if (!wanted_.empty() && tunnel_.peer_key() != wanted_)
      return Refused("the realm at {} has another key: {}", host_, Hex(tunnel_.peer_key()));
    phase_ = Phase::kGreeting;
    Frame frame;
    *frame.mutable_hello() = setting_.hello;
    tunnel_.Send(Serialized(frame));
  }
  has_news_ = true;
  if (phase_ == Phase::kConnected) return is_paused_ ? absl::OkStatus() : PassOn();
  RK_ASSIGN_OR_RETURN(const std::optional<std::string> first, tunnel_.TakeFrame());
  return first ? Greet(*first) : absl::OkStatus();
}

absl::Status Line::Greet(const std::string& first_frame) {
  constexpr size_t kMostBytes = 1024;
  Frame frame;
  if (first_frame.size() > kMostBytes || !frame.ParseFromString(first_frame) || !frame.has_hello())
    return Invalid("the first frame must be a hello");
  if (frame.hello().version() != kProtocolVersion) {
    return Refused("the two realms speak versions {} and {} of the link's protocol",
                   kProtocolVersion, frame.hello().version());
  }
  phase_ = Phase::kConnected;
  deadline_.Cancel();
  proto::LinkPetition petition;
  proto::LinkPetition::Connection& connection = *petition.mutable_connected();
  connection.set_line(number_);
  connection.set_key(tunnel_.peer_key());
  *connection.mutable_hello() = frame.hello();
  connection.set_host(wanted_.empty() ? host_ : "");
  AskAndPause(petition, {});
  return absl::OkStatus();
}

// It goes even with no whole frame, as any byte shows that the other realm is alive.
absl::Status Line::PassOn() {
  has_news_ = false;
  proto::LinkPetition petition;
  petition.mutable_heard()->set_line(number_);
  Duration rest{};
  while (true) {
    RK_ASSIGN_OR_RETURN(std::optional<std::string> frame, tunnel_.TakeFrame());
    if (!frame) break;
    rest += kRestPerFrame + Duration(frame->size() / kBytesPerMicrosecond);
    petition.mutable_heard()->add_frames(*std::move(frame));
  }
  AskAndPause(petition, rest);
  return absl::OkStatus();
}

void Line::AskAndPause(const proto::LinkPetition& petition, Duration rest) {
  is_paused_ = true;
  if (const auto wire = wire_.lock()) wire->SetPaused(true);
  const auto resume = [this] {
    if (phase_ == Phase::kOver) return;
    is_paused_ = false;
    if (const auto wire = wire_.lock()) wire->SetPaused(false);
    if (has_news_) OnMessage("");
  };
  setting_.ask(petition, [weak = weak_from_this(), rest, resume](const auto& answer) {
    const std::shared_ptr<Line> self = weak.lock();
    if (self == nullptr) return;
    if (!answer.ok()) return self->End(std::string(MessageOf(answer.status())));
    self->is_known_ = true;
    self->rest_.After(rest, resume);
    self->Collect();
  });
}

void Line::Collect() {
  if (!is_known_ || phase_ == Phase::kOver || is_writing_ || std::exchange(is_collecting_, true))
    return;
  proto::LinkPetition petition;
  petition.set_collect(number_);
  setting_.ask(petition, [weak = weak_from_this()](const auto& answer) {
    const std::shared_ptr<Line> self = weak.lock();
    if (self == nullptr || self->phase_ == Phase::kOver) return;
    if (!answer.ok()) return self->End(std::string(MessageOf(answer.status())));
    self->is_collecting_ = false;
    for (const std::string& frame : answer->frames()) self->tunnel_.Send(frame);
    self->Write();
  });
}

void Line::OnAllWritten() {
  is_writing_ = false;
  Write();
  Collect();
}

// In pieces that the port for players takes.
void Line::Write() {
  const std::shared_ptr<net::Wire> wire = wire_.lock();
  if (wire == nullptr || is_writing_) return;
  for (int i = 0; i < kMessagesAtOnce; ++i) {
    std::string piece = tunnel_.TakeOutput(limits::kMaxClientMessageBytes);
    if (piece.empty()) return;
    is_writing_ = true;
    wire->Write(std::move(piece), net::Wire::kReliable);
  }
}

}  // namespace realmkeep::links
