// The lobby's part in what players are told.

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/text.h"
#include "dungeon/display/text.h"
#include "proto/serialized.h"
#include "realm/control/cluster.h"
#include "realm/players/lobby.h"

namespace realmkeep::players {
namespace {

using display::PrintableLines;

// How often a dungeon is asked whether a fight is over.
constexpr Milliseconds kLingerPause{250};

template <class Message>
Message Parsed(const std::string& bytes) {
  Message message;
  RK_CHECK(message.ParseFromString(bytes));
  return message;
}

}  // namespace

void Lobby::Tell(const Account& account, std::string_view text) {
  if (HasClient(account)) return SessionOf(account).client->Tell(PrintableLines(text), 0);
  if (!PlaysElsewhere(account)) return;
  proto::LobbyNote note;
  note.mutable_tell()->set_account(account.name());
  note.mutable_tell()->set_text(std::string(text));
  // It may tell of a change to the account, which must hold by the time that it is read.
  accounts_->WhenSaved([this, note] {
    if (const Account* const found = accounts_->Find(note.tell().account()))
      TellGatewayOf(*found, note);
  });
}

size_t Lobby::Announce(std::string_view text) {
  const size_t told = AnnounceHere(text);
  if (realm_.cluster == nullptr) return told;
  proto::LobbyNote note;
  note.set_announcement(std::string(text));
  realm_.cluster->Tell(Cluster::kAllOthers, Cluster::Topic::kLobby, Serialized(note));
  return accounts_->playing().size();
}

size_t Lobby::AnnounceHere(std::string_view text) {
  const std::string words = Printable(phrases()->Text("lobby.announcement", {{"text", text}}));
  size_t told = 0;
  for (const auto& [character, session] : sessions_) {
    if (session.client == nullptr) continue;
    session.client->Tell(words, 0);
    ++told;
  }
  return told;
}

void Lobby::Hear(std::vector<News> news) {
  for (News& item : news) {
    if (item.kind == News::kChannel) {
      moderator_->OnChannel(item);
      const std::string text = PrintableLines(item.bytes);
      for (const ObjectId member : channels_.Of(item.channel))
        HearText(sessions_.at(member), text, item);
    } else if (item.kind == News::kGuest) {
      OnGuest(item);
    } else if (const auto found = sessions_.find(item.character); found != sessions_.end()) {
      Hear(item, found->second);
    }
  }
}

void Lobby::Hear(News& news, Session& session) {
  // A seat's news is for the client that asked for that seat.
  const bool is_current = session.seat != DungeonId::kNone && news.scene == session.scene;
  switch (news.kind) {
    case News::kText:
      // A flood that has cut a client off may still be on its way, and must cost little.
      if (session.client == nullptr && !session.is_lingering) return;
      return HearText(session, PrintableLines(news.bytes), news);
    case News::kRefusal:
      if (session.errand != Errand::kOrder) return;
      moderator_->OnRefusal(*session.account, news.bytes);
      return session.client->Decline(news.bytes, news.number);
    case News::kView:
      if (is_current) session.client->Show(std::move(news.bytes));
      return;
    case News::kPanel:
    case News::kCue:
    case News::kMenu:
      if (session.client != nullptr) HearDisplay(news, session, is_current);
      return;
    case News::kListen:
      if (session.client != nullptr) channels_.Listen(news.character, news.bytes);
      return;
    case News::kChannel:
    case News::kGuest:
      return;
    case News::kAbroad:
      return OnAbroad(news, session);
    case News::kSituation:
      if (is_current) session.client->ShowSituation(Parsed<proto::Situation>(news.bytes));
      return;
    case News::kHandedBack:
      if (session.errand == Errand::kOrder)
        TakeBack(session, command::ReadCommand(news.bytes), news.number);
      return;
    case News::kFighting:
      return Linger(session);
    case News::kTaken:
      if (session.errand == Errand::kOrder) session.menu.OnGiven();
      return;
    case News::kOutrun:
      session.errand = Errand::kNone;
      ShowMenu(session);
      return Advance(session);
    case News::kVacated:
      if (!is_current) return;
      session.seat = DungeonId::kNone;
      return Advance(session);
    case News::kMissed:
      return Miss(session);
    case News::kLost:
      return OnLost(session, news.number);
    case News::kFailed:
      if (session.errand == Errand::kErase) return Miss(session);
      if (std::exchange(session.errand, Errand::kNone) != Errand::kForsaken) {
        Dismiss(session, phrases()->Text("goodbye.cannot_enter", {{"why", news.bytes}}));
      }
      return Advance(session);
    case News::kDone:
      return OnErrandDone(session);
  }
}

void Lobby::HearText(Session& session, std::string text, const News& news) {
  if (news.voice && !moderator_->Hears(*session.account, news.voice)) return;
  if (session.client == nullptr) {
    if (session.is_lingering) missed_[CharacterOf(*session.account)].Add(now(), std::move(text));
  } else if (news.voice) {
    session.client->Quote(std::move(text), news.voice, news.channel);
  } else {
    session.client->Tell(std::move(text), 0);
  }
}

void Lobby::Linger(Session& session) {
  session.errand = Errand::kNone;
  if (session.client != nullptr) return Advance(session);
  if (!std::exchange(session.is_lingering, true)) {
    missed_[CharacterOf(*session.account)].Add(now(),
                                               PrintableLines(phrases()->Text("lobby.lingered")));
  }
  Postpone(session, std::min<Time>(now() + kLingerPause, session.linger_until));
}

void Lobby::Retell(Session& session) {
  const auto missed = missed_.extract(CharacterOf(*session.account));
  if (missed.empty()) return;
  session.client->Tell(PrintableLines(phrases()->Text("lobby.while_away")), 0);
  for (const auto& [told, text] : missed.mapped().entries()) session.client->Tell("  " + text, 0);
}

void Lobby::HearDisplay(const News& news, Session& session, bool is_current) {
  if (news.kind == News::kCue) {
    session.client->ShowCue(Parsed<protocol::Cue>(news.bytes), PrintableLines(news.told));
  } else if (news.kind == News::kMenu) {
    if (is_current) session.menus_heard = news.number;
    session.menu.Apply(Parsed<proto::Display::Menu>(news.bytes), news.is_asked_for, now());
    ShowMenu(session);
  } else if (is_current) {
    session.has_panel = true;
    session.client->ShowPanel(Parsed<protocol::Panel>(news.bytes));
  }
}

// Only between errands, so that a menu follows the map and all else that a command has to say.
void Lobby::ShowMenu(Session& session) {
  if (session.errand != Errand::kNone || session.seat == DungeonId::kNone) return;
  if (!session.menu.has_changed()) return;
  session.client->ShowMenu(session.menu.Show(*phrases()));
}

}  // namespace realmkeep::players
