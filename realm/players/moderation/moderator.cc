#include "realm/players/moderation/moderator.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "dungeon/command/verbs.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/lookalikes.h"
#include "dungeon/kit/utterance.h"
#include "dungeon/schema/declared_command.h"
#include "proto/id_bytes.h"
#include "proto/serialized.h"
#include "realm/control/cluster.h"
#include "realm/control/realm_state.h"
#include "realm/host/node.h"
#include "realm/players/moderation/commands.h"
#include "realm/players/moderation/logbook.h"
#include "realm/world/settings.h"

namespace realmkeep::players {
namespace {

Sanction SanctionOf(const char* kind, const std::string& target, int64_t until_ms,
                    const std::string& reason) {
  Sanction sanction;
  sanction.set_kind(kind);
  sanction.set_target(target);
  sanction.set_until_ms(until_ms);
  sanction.set_reason(reason);
  return sanction;
}

bool Ignores(const Account& listener, ObjectId speaker) {
  return !listener.ignored().empty() && kit::Contains(listener.ignored(), IdToBytes(speaker));
}

// From any thread. `work` runs only while the lobby lives, and so its moderator. False if it will
// not, as the lobby is full or has not begun.
bool PostToLobby(const Node& node, std::function<void()> work) {
  return node.lobby.Post(MakeTask<Actor>([work = std::move(work)](Actor&) { work(); })).ok();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Moderator>> Moderator::Load(Node& node, RealmState& realm,
                                                           OnlinePlayers& online,
                                                           const Settings& settings) {
  RK_ASSIGN_OR_RETURN(AddressBans bans, AddressBans::Load(*node.store, online.writer()));
  std::unique_ptr<Moderator> moderator(
      new Moderator(node, realm, online, settings, std::move(bans)));
  for (const auto& [key, account] : online.accounts().all()) moderator->OnCreated(account);
  RK_RETURN_IF_ERROR(moderator->OpenLogbook());
  if (realm.cluster == nullptr) return moderator;
  realm.cluster->Listen(Cluster::Topic::kModeration,
                        [&node, self = moderator.get()](uint32_t /*from*/, std::string note) {
                          PostToLobby(node, [self, note = std::move(note)] {
                            ChatLine line;
                            if (line.ParseFromString(note)) self->reports_.Remember(line);
                          });
                        });
  return moderator;
}

absl::Status Moderator::OpenLogbook() {
  const std::chrono::days retention(settings_.moderation.chat_days);
  if (node_.shared_logbook != nullptr) {
    const auto follow = [this, &node = node_](std::vector<Report> open) {
      return PostToLobby(node, [this, open = std::move(open)] { reports_.Replace(open); });
    };
    RK_ASSIGN_OR_RETURN(logbook_, Logbook::Share(node_.shared_logbook, node_.clock, retention,
                                                 *realm_.cluster, follow));
  } else if (!node_.logbook_file.empty()) {
    RK_ASSIGN_OR_RETURN(LogbookFile file, LogbookFile::Open(node_.logbook_file));
    RK_RETURN_IF_ERROR(reports_.Load(file));
    RK_ASSIGN_OR_RETURN(logbook_, Logbook::Start(std::make_shared<LogbookFile>(std::move(file)),
                                                 node_.clock, retention));
  }
  return absl::OkStatus();
}

Moderator::Moderator(Node& node, RealmState& realm, OnlinePlayers& online, const Settings& settings,
                     AddressBans address_bans)
    : node_(node),
      realm_(realm),
      online_(online),
      settings_(settings),
      address_bans_(std::move(address_bans)) {}

Time Moderator::now() const { return node_.clock->Now(); }

int64_t Moderator::now_ms() const { return node_.telemetry.UnixMs(now()); }

int64_t Moderator::EndOf(const Terms& terms) const {
  return terms.span ? node_.telemetry.UnixMs(now() + *terms.span) : 0;
}

bool Moderator::IsBanned(const Account& account) const {
  return account.banned() && Lasts(account.banned_until_ms(), now_ms());
}

absl::Status Moderator::CheckMayEnter(const Account* account, std::string_view host) const {
  if (const AddressBan* const ban = address_bans_.Find(host, now_ms())) {
    return TurnAway("moderation.ban.address", "moderation.ban.address_for", ban->until_ms(),
                    ban->reason());
  }
  if (account == nullptr || !IsBanned(*account)) return absl::OkStatus();
  return TurnAway("login.banned", "moderation.ban.account_for", account->banned_until_ms(),
                  account->ban_reason());
}

absl::Status Moderator::TurnAway(std::string_view for_good, std::string_view for_now,
                                 int64_t until_ms, std::string_view reason) const {
  const std::shared_ptr<const Phrasebook> phrases = online_.phrases();
  std::string what =
      until_ms == 0
          ? phrases->Text(for_good)
          : phrases->Text(
                for_now, {{"span", kit::SpanInWords(*phrases, Milliseconds(until_ms - now_ms()))}});
  return Refused("{}", WithReason(*phrases, std::move(what), reason));
}

absl::Status Moderator::CheckNewName(std::string_view name) const {
  if (kit::PassesForTheRealm(name) || kit::PassesForNpc(*realm_.catalog(), name) ||
      kit::LooksLikeAny(name, settings_.moderation.reserved_names)) {
    return online_.phrases()->Refusal("moderation.name_reserved", {{"name", name}});
  }
  for (const std::string& skeleton : kit::SkeletonsOf(name)) {
    if (const auto other = names_.find(skeleton); other != names_.end()) {
      return online_.phrases()->Refusal("moderation.name_too_like",
                                        {{"name", name}, {"other", other->second}});
    }
  }
  return absl::OkStatus();
}

bool Moderator::Hears(const Account& listener, const Voice& voice) const {
  return !Ignores(listener, voice.speaker);
}

absl::StatusOr<std::string> Moderator::Obey(const Account& sender, const command::Words& words) {
  return ObeyModeration(*this, online_, sender, words);
}

void Moderator::OnCreated(const Account& account) {
  const auto [written, typed] = kit::SkeletonsOf(account.name());
  names_.emplace(written, account.name());
  if (typed != written) names_.emplace(typed, account.name());
}

// Its speech, and the reports about it, stay for their time: deleting an account hides nothing.
void Moderator::OnErased(const Account& account) {
  std::erase_if(names_, [&](const auto& entry) { return entry.second == account.name(); });
  reports_.Forget(account.name());
  latest_deeds_.erase(CharacterOf(account));
  for (const auto& [key, listener] : online_.accounts().all()) {
    if (Ignores(listener, CharacterOf(account))) Unignore(listener, account).IgnoreError();
  }
}

std::string Moderator::NameOfCharacter(ObjectId id) const {
  const std::optional<AccountEntry> entry = realm_.directory->AccountOf(id);
  return entry ? entry->name : id.ToString();
}

void Moderator::OnChannel(const News& news) {
  if (news.channel != kit::kChatLogChannel) return;
  const size_t words_at = news.bytes.size() - news.voice.word_bytes;
  const std::string to = news.bytes.substr(0, news.bytes.rfind(": ", words_at - 1));
  const std::optional<ObjectId> addressee = ObjectId::Parse(to);
  ChatLine line;
  line.set_time_ms(now_ms());
  line.set_speaker(NameOfCharacter(news.voice.speaker));
  line.set_character(news.voice.speaker.ToString());
  line.set_kind(std::string(kit::Speaking::kKindNames[news.voice.channel]));
  line.set_to(addressee ? NameOfCharacter(*addressee) : to);
  line.set_text(news.bytes.substr(words_at));
  reports_.Remember(line);
  if (realm_.cluster != nullptr)
    realm_.cluster->Tell(Cluster::kAllOthers, Cluster::Topic::kModeration, Serialized(line));
  if (logbook_ != nullptr) logbook_->Add(std::move(line));
}

// A world's own verb may fall back on the standard one, so the higher of the two counts.
int Moderator::RoleFor(std::string_view verb) const {
  int role = Account::PLAYER;
  for (const command::Verb& standard : command::StandardVerbs()) {
    if (standard.name == verb) role = static_cast<int>(standard.role);
  }
  const std::shared_ptr<const Catalog> catalog = realm_.catalog();
  for (const auto& declared : catalog->logic().commands) {
    if (declared->verb == verb) role = std::max<int>(role, declared->role);
  }
  return role;
}

// Only known verbs go on record, as any other line could be a mistyped change of password.
void Moderator::OnCommand(const Account& sender, const command::Words& words) {
  latest_deeds_.erase(CharacterOf(sender));
  if (sender.role() == Account::PLAYER || logbook_ == nullptr) return;
  if (RoleFor(words.verb) == Account::PLAYER) return;
  const bool shows_text = !words.text.empty() && words.verb.find("passw") == words.verb.npos;
  Deed& deed = latest_deeds_[CharacterOf(sender)];
  deed.set_who(sender.name());
  deed.set_role(std::string(command::kRoleNames[sender.role()]));
  deed.set_command(shows_text ? words.verb + ' ' + words.text : words.verb);
  if (const auto dungeon = realm_.roster.Find(realm_.directory->EntryOf(CharacterOf(sender))))
    deed.set_dungeon(dungeon->name);
  logbook_->Add(deed);
}

void Moderator::OnRefusal(const Account& sender, std::string_view why) {
  const auto latest = latest_deeds_.extract(CharacterOf(sender));
  if (latest.empty()) return;
  latest.mapped().set_refusal(std::string(why));
  logbook_->Add(latest.mapped());
}

void Moderator::Mute(const Account& account, Duration span, std::string_view reason) {
  Account muted = account;
  muted.set_muted_until_ms(EndOf({span}));
  online_.Save(muted);
  const std::shared_ptr<const Phrasebook> phrases = online_.phrases();
  std::string what =
      phrases->Text("moderation.mute.begins", {{"span", kit::SpanInWords(*phrases, span)}});
  online_.Tell(account, kit::Sentence(WithReason(*phrases, std::move(what), reason)));
}

void Moderator::Unmute(const Account& account) {
  if (!IsMuted(account)) return;
  Account freed = account;
  freed.clear_muted_until_ms();
  online_.Save(freed);
  online_.Tell(account, online_.phrases()->Text("moderation.mute.ends"));
}

void Moderator::Ban(const Account& account, const Terms& terms) {
  Account banned = account;
  banned.set_banned(true);
  banned.set_banned_until_ms(EndOf(terms));
  banned.set_ban_reason(terms.reason);
  online_.Change(banned);
}

void Moderator::Unban(const Account& account) {
  Account freed = account;
  freed.clear_banned();
  freed.clear_banned_until_ms();
  freed.clear_ban_reason();
  online_.Change(freed);
}

absl::StatusOr<Subnet> Moderator::RangeOf(std::string_view target) const {
  if (!target.starts_with('@')) return AddressBans::RangeOf(target);
  RK_ASSIGN_OR_RETURN(const Account* const account, AccountNamed(online_, target.substr(1)));
  if (!online_.IsPlaying(*account))
    return online_.phrases()->Refusal("lobby.not_playing", {{"name", account->name()}});
  return AddressBans::RangeOf(online_.HostOf(*account));
}

std::vector<const Account*> Moderator::PlayersIn(const Subnet& range) const {
  std::vector<const Account*> players;
  for (const std::string_view name : online_.NamesOfPlayers()) {
    const Account* const account = online_.accounts().Find(name);
    if (AddressBans::Covers(range, online_.HostOf(*account))) players.push_back(account);
  }
  return players;
}

absl::Status Moderator::Ban(const Subnet& range, const Terms& terms) {
  address_bans_.EraseEnded(now_ms());
  if (address_bans_.all().size() >= limits::kMaxAddressBans && !address_bans_.all().contains(range))
    return online_.phrases()->Refusal("moderation.ban.too_many",
                                      {{"most", limits::kMaxAddressBans}});
  AddressBan ban;
  ban.set_until_ms(EndOf(terms));
  ban.set_reason(terms.reason);
  address_bans_.Put(range, ban);
  for (const Account* const account : PlayersIn(range)) {
    online_.Kick(*account,
                 std::string(MessageOf(CheckMayEnter(nullptr, online_.HostOf(*account)))));
  }
  return absl::OkStatus();
}

absl::Status Moderator::Unban(const Subnet& range) {
  if (address_bans_.Erase(range)) return absl::OkStatus();
  return online_.phrases()->Refusal("moderation.unban.not_banned", {{"name", range.ToString()}},
                                    absl::StatusCode::kNotFound);
}

std::vector<Sanction> Moderator::Sanctions() const {
  std::vector<Sanction> all;
  const int64_t present = now_ms();
  for (const auto& [key, account] : online_.accounts().all()) {
    if (IsBanned(account))
      all.push_back(
          SanctionOf("ban", account.name(), account.banned_until_ms(), account.ban_reason()));
    if (IsMuted(account))
      all.push_back(SanctionOf("mute", account.name(), account.muted_until_ms(), ""));
  }
  for (const auto& [range, ban] : address_bans_.all()) {
    if (Lasts(ban.until_ms(), present))
      all.push_back(SanctionOf("address", range.ToString(), ban.until_ms(), ban.reason()));
  }
  return all;
}

absl::Status Moderator::Ignore(const Account& listener, const Account& speaker) {
  if (&listener == &speaker) return online_.phrases()->Refusal("moderation.yourself");
  if (Ignores(listener, CharacterOf(speaker))) return absl::OkStatus();
  if (listener.ignored_size() >= limits::kMaxIgnored)
    return online_.phrases()->Refusal("moderation.ignore.too_many",
                                      {{"most", limits::kMaxIgnored}});
  Account changed = listener;
  changed.add_ignored(IdToBytes(CharacterOf(speaker)));
  online_.Save(changed);
  return absl::OkStatus();
}

absl::Status Moderator::Unignore(const Account& listener, const Account& speaker) {
  Account changed = listener;
  auto& ignored = *changed.mutable_ignored();
  const auto found = std::find(ignored.begin(), ignored.end(), IdToBytes(CharacterOf(speaker)));
  if (found == ignored.end())
    return online_.phrases()->Refusal("moderation.ignore.not_ignored", {{"name", speaker.name()}});
  ignored.erase(found);
  online_.Save(changed);
  return absl::OkStatus();
}

std::vector<std::string> Moderator::IgnoredBy(const Account& listener) const {
  std::vector<std::string> names;
  for (const std::string& id : listener.ignored())
    names.push_back(NameOfCharacter(IdFromBytes(id)));
  std::ranges::sort(names);
  return names;
}

void Moderator::FileReport(std::string reporter, const Account& accused, std::string reason,
                           std::function<void(const Report&)> filed) {
  Report draft;
  draft.set_time_ms(now_ms());
  draft.set_reporter(std::move(reporter));
  draft.set_accused(accused.name());
  draft.set_reason(std::move(reason));
  reports_.AddContext(draft);
  const auto finish = [this, filed = std::move(filed)](const Report& report) {
    AlertAdmins(report);
    if (filed) filed(report);
  };
  if (node_.shared_logbook != nullptr) {
    return logbook_->Add(std::move(draft), [&node = node_, finish](const Report& report) {
      PostToLobby(node, [finish, report] { finish(report); });
    });
  }
  const Report& report = reports_.File(std::move(draft));
  if (logbook_ != nullptr) logbook_->Add(report);
  finish(report);
}

void Moderator::AlertAdmins(const Report& report) {
  const std::string headline = Headline(report, *online_.phrases());
  for (const std::string_view name : online_.NamesOfPlayers()) {
    const Account& account = *online_.accounts().Find(name);
    if (account.role() == Account::ADMIN && account.name() != report.accused())
      online_.Tell(account, headline);
  }
}

absl::StatusOr<Report> Moderator::CloseReport(uint64_t number, std::string_view by) {
  std::optional<Report> closed = reports_.Close(number, by);
  if (!closed) {
    return online_.phrases()->Refusal("moderation.reports.unknown", {{"number", number}},
                                      absl::StatusCode::kNotFound);
  }
  if (logbook_ != nullptr) logbook_->Add(*closed);
  return *std::move(closed);
}

}  // namespace realmkeep::players
