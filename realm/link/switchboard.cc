#include "realm/link/switchboard.h"

#include <mutex>

#include "base/status.h"
#include "base/url.h"
#include "realm/link/office.h"

namespace realmkeep::links {
namespace {

constexpr Milliseconds kLookPause{200};

}  // namespace

struct Switchboard::Inbox {
  void Put(std::function<void()> work) {
    {
      const std::lock_guard lock(mutex);
      if (is_closed) return;
      waiting.push_back(std::move(work));
    }
    bell->Ring();
  }

  std::vector<std::function<void()>> TakeAll() {
    const std::lock_guard lock(mutex);
    return std::exchange(waiting, {});
  }

  std::shared_ptr<net::Bell> bell;
  std::mutex mutex;
  std::vector<std::function<void()>> waiting;
  bool is_closed = false;
};

absl::StatusOr<std::unique_ptr<Switchboard>> Switchboard::Start(net::Loop& loop,
                                                                const RealmState& realm,
                                                                proto::link::Hello hello,
                                                                std::string secret) {
  hello.set_version(kProtocolVersion);
  std::unique_ptr<Switchboard> board(
      new Switchboard(loop, realm, std::move(hello), std::move(secret)));
  RK_ASSIGN_OR_RETURN(board->inbox_->bell, net::Bell::Hang(loop, [inbox = board->inbox_] {
                        for (const auto& work : inbox->TakeAll()) work();
                      }));
  board->Look();
  return board;
}

Switchboard::Switchboard(net::Loop& loop, const RealmState& realm, proto::link::Hello hello,
                         std::string secret)
    : realm_(realm),
      secret_in_file_(std::move(secret)),
      inbox_(std::make_shared<Inbox>()),
      setting_{.loop = loop, .hello = std::move(hello)},
      timer_(loop) {
  setting_.ask = [&realm, inbox = inbox_](const proto::LinkPetition& petition, Line::Then then) {
    Petition(realm, petition,
             [inbox, then = std::move(then)](absl::StatusOr<proto::LinkAnswer> answer) {
               inbox->Put([then, answer = std::move(answer)] { then(answer); });
             });
  };
}

Switchboard::~Switchboard() {
  const std::lock_guard lock(inbox_->mutex);
  inbox_->is_closed = true;
  inbox_->waiting.clear();
}

bool Switchboard::takes_calls() const {
  return !is_closed_ && setting_.credentials != nullptr && !realm_.catalog()->logic().links.empty();
}

std::shared_ptr<net::Party> Switchboard::Take(const net::Caller& caller) {
  std::shared_ptr<Line> line = MakeLine("", caller.host);
  line->Begin(caller.wire);
  return line;
}

void Switchboard::Close(const std::string& why) {
  is_closed_ = true;
  for (const std::weak_ptr<Line>& each : lines_) {
    if (const std::shared_ptr<Line> line = each.lock()) line->End(why);
  }
}

// Any node takes calls, and the registrar's makes them.
void Switchboard::Look() {
  const bool has_links = !realm_.catalog()->logic().links.empty();
  proto::LinkPetition petition;
  if (setting_.credentials == nullptr && (has_links || !secret_in_file_.empty())) {
    petition.set_identify(secret_in_file_);
  } else if (has_links && realm_.registrar->is_here()) {
    petition.mutable_list_calls();
  } else {
    return timer_.After(kLookPause, [this] { Look(); });
  }
  setting_.ask(petition, [this](const absl::StatusOr<proto::LinkAnswer>& answer) {
    if (is_closed_) return;
    const proto::LinkAnswer news = answer.value_or(proto::LinkAnswer());
    const bool has_new_key = !news.secret().empty();
    if (has_new_key) setting_.credentials = Tunnel::CredentialsOf(news.secret());
    for (const proto::LinkAnswer::Call& call : news.calls()) Call(call);
    timer_.After(has_new_key ? Duration() : kLookPause, [this] { Look(); });
  });
}

void Switchboard::Call(const proto::LinkAnswer::Call& call) {
  const Url url = Url::Parse(call.url()).value_or(Url());
  const std::shared_ptr<Line> line = MakeLine(call.key(), url.ToString());
  const net::Dialled wire = net::DialWeb(setting_.loop,
                                         {.address = url.address(),
                                          .path = url.path + std::string(kPath),
                                          .tls = url.has_tls,
                                          .must_not_wait = true},
                                         line);
  wire.ok() ? line->Begin(*wire) : line->OnClosed(MessageOf(wire.status()));
}

std::shared_ptr<Line> Switchboard::MakeLine(std::string wanted, std::string host) {
  std::erase_if(lines_, [](const std::weak_ptr<Line>& line) { return line.expired(); });
  auto line = std::make_shared<Line>(setting_, std::move(wanted), std::move(host));
  lines_.push_back(line);
  return line;
}

}  // namespace realmkeep::links
