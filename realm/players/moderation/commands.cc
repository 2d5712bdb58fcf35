#include "realm/players/moderation/commands.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <memory>
#include <vector>

#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/utterance.h"
#include "realm/players/moderation/moderator.h"

namespace realmkeep::players {
namespace {

// One command, for as long as it is being carried out.
class Hearing {
 public:
  using Said = absl::StatusOr<std::string>;

  Hearing(Moderator& moderator, OnlinePlayers& online, const Account& sender, std::string_view text)
      : moderator_(moderator), online_(online), sender_(sender), words_(command::Words::Of(text)) {}

  Said Ignore() const {
    if (target().empty()) {
      const std::vector<std::string> names = moderator_.IgnoredBy(sender_);
      if (names.empty()) return phrases_->Text("moderation.ignore.nobody");
      return phrases_->Text("moderation.ignore.list",
                            {{"names", fmt::to_string(fmt::join(names, ", "))}});
    }
    RK_ASSIGN_OR_RETURN(const Account* const other, AccountNamed(online_, target()));
    RK_RETURN_IF_ERROR(moderator_.Ignore(sender_, *other));
    return About("moderation.ignore.done", other->name());
  }

  Said Unignore() const {
    if (target().empty()) return phrases_->Refusal("moderation.ignore.incomplete");
    RK_ASSIGN_OR_RETURN(const Account* const other, AccountNamed(online_, target()));
    RK_RETURN_IF_ERROR(moderator_.Unignore(sender_, *other));
    return About("moderation.ignore.lifted", other->name());
  }

  Said Accuse() const {
    RK_ASSIGN_OR_RETURN(const Terms terms, Terms::Read("", words_.text, *phrases_));
    if (terms.reason.empty()) return phrases_->Refusal("moderation.report.incomplete");
    RK_ASSIGN_OR_RETURN(const Account* const accused, AccountNamed(online_, target()));
    if (accused == &sender_) return phrases_->Refusal("moderation.yourself");
    RK_RETURN_IF_ERROR(moderator_.reports().TakeTurn(sender_.name(), moderator_.now(), *phrases_));
    moderator_.FileReport(sender_.name(), *accused, terms.reason);
    return About("moderation.report.done", accused->name());
  }

  Said Kick() const {
    RK_ASSIGN_OR_RETURN(const Account* const player, Subordinate());
    if (!online_.Kick(*player, phrases_->Text("goodbye.kicked")))
      return phrases_->Refusal("lobby.not_playing", {{"name", player->name()}});
    Log(Severity::kInfo, "{}: kick {}", sender_.name(), player->name());
    return About("lobby.you_kick", player->name());
  }

  Said Mute() const {
    RK_ASSIGN_OR_RETURN(const Terms terms, ReadTerms());
    if (!terms.span) return phrases_->Refusal("moderation.mute.incomplete");
    RK_ASSIGN_OR_RETURN(const Account* const player, Subordinate());
    moderator_.Mute(*player, *terms.span, terms.reason);
    return About("moderation.mute.done", player->name(), *terms.span);
  }

  Said Unmute() const {
    RK_ASSIGN_OR_RETURN(const Account* const player, AccountNamed(online_, target()));
    // Only the operator can mute an admin, who must not be able to undo that.
    if (player == &sender_) return phrases_->Refusal("moderation.yourself");
    if (!moderator_.IsMuted(*player))
      return phrases_->Refusal("moderation.mute.not_muted", {{"name", player->name()}});
    moderator_.Unmute(*player);
    return About("moderation.mute.lifted", player->name());
  }

  Said Ban() const {
    RK_ASSIGN_OR_RETURN(const Terms terms, ReadTerms());
    RK_ASSIGN_OR_RETURN(const std::string name,
                        Moderator::IsAddress(target()) ? BanRange(terms) : BanAccount(terms));
    Log(Severity::kInfo, "{}: ban {}", sender_.name(), name);
    return terms.span ? About("moderation.ban.done_for", name, *terms.span)
                      : About("lobby.you_ban", name);
  }

  Said Unban() const {
    if (Moderator::IsAddress(target())) {
      RK_ASSIGN_OR_RETURN(const Subnet range, moderator_.RangeOf(target()));
      RK_RETURN_IF_ERROR(moderator_.Unban(range));
      return About("moderation.unban.done", range.ToString());
    }
    RK_ASSIGN_OR_RETURN(const Account* const player, AccountNamed(online_, target()));
    if (!moderator_.IsBanned(*player))
      return phrases_->Refusal("moderation.unban.not_banned", {{"name", player->name()}});
    moderator_.Unban(*player);
    return About("moderation.unban.done", player->name());
  }

  Said ListBans() const {
    return List(moderator_.Sanctions(), "moderation.bans.none", [&](const Sanction& sanction) {
      const char* const key = sanction.kind() == "mute"  ? "moderation.bans.muted_for"
                              : sanction.until_ms() != 0 ? "moderation.bans.banned_for"
                                                         : "moderation.bans.banned";
      const Milliseconds left(sanction.until_ms() - moderator_.now_ms());
      return kit::Sentence(
          WithReason(*phrases_, About(key, sanction.target(), left), sanction.reason()));
    });
  }

  Said Review() const {
    const auto& open = moderator_.reports().open();
    if (target().empty()) {
      return List(open, "moderation.reports.none",
                  [&](const auto& entry) { return Headline(entry.second, *phrases_); });
    }
    const bool closes = target() == "close";
    const std::string& text = closes ? words_.text : target();
    if (text.empty()) return phrases_->Refusal("moderation.reports.incomplete");
    uint64_t number = 0;
    if (!absl::SimpleAtoi(text, &number) || !open.contains(number))
      return phrases_->Refusal("moderation.reports.unknown", {{"number", text}});
    if (!closes) return InFull(open.at(number));
    RK_RETURN_IF_ERROR(moderator_.CloseReport(number, sender_.name()).status());
    return phrases_->Text("moderation.reports.closed", {{"number", number}});
  }

 private:
  static constexpr size_t kMostListed = 50;

  const std::string& target() const { return words_.verb; }

  std::string About(std::string_view key, std::string_view name, Duration span = {}) const {
    return phrases_->Text(key, {{"name", name}, {"span", kit::SpanInWords(*phrases_, span)}});
  }

  // Whatever begins with a digit must be a span, or a slip in one would ban for good.
  absl::StatusOr<Terms> ReadTerms() const {
    if (!absl::ascii_isdigit(words_.text[0])) return Terms::Read("", words_.text, *phrases_);
    const auto [span, reason] = command::Words::Of(words_.text);
    return Terms::Read(span, reason, *phrases_);
  }

  absl::StatusOr<const Account*> Subordinate() const {
    RK_ASSIGN_OR_RETURN(const Account* const account, AccountNamed(online_, target()));
    if (account->role() != Account::ADMIN) return account;
    return phrases_->Refusal("lobby.is_admin", {{"name", account->name()}});
  }

  // These two give the name of what they have banned.
  Said BanAccount(const Terms& terms) const {
    RK_ASSIGN_OR_RETURN(const Account* const player, Subordinate());
    moderator_.Ban(*player, terms);
    return player->name();
  }

  Said BanRange(const Terms& terms) const {
    RK_ASSIGN_OR_RETURN(const Subnet range, moderator_.RangeOf(target()));
    for (const Account* const player : moderator_.PlayersIn(range)) {
      if (player->role() == Account::ADMIN)
        return phrases_->Refusal("moderation.ban.has_admin", {{"name", player->name()}});
    }
    RK_RETURN_IF_ERROR(moderator_.Ban(range, terms));
    return range.ToString();
  }

  std::string List(const auto& entries, std::string_view if_none, const auto& describe) const {
    if (entries.empty()) return phrases_->Text(if_none);
    std::vector<std::string> lines;
    for (const auto& entry : entries) {
      if (lines.size() == kMostListed) {
        lines.push_back(
            phrases_->Text("moderation.reports.more", {{"count", entries.size() - kMostListed}}));
        break;
      }
      lines.push_back(describe(entry));
    }
    return fmt::to_string(fmt::join(lines, "\n"));
  }

  std::string InFull(const Report& report) const {
    std::string text = Headline(report, *phrases_);
    for (const ChatLine& line : report.context()) {
      const Milliseconds before(report.time_ms() - line.time_ms());
      text += '\n' + phrases_->Text("moderation.reports.line",
                                    {{"span", kit::SpanInWords(*phrases_, before)},
                                     {"speaker", line.speaker()},
                                     {"kind", line.kind()},
                                     {"text", line.text()}});
    }
    return text;
  }

  Moderator& moderator_;
  OnlinePlayers& online_;
  const Account& sender_;
  // What follows the command's verb, split after its first word.
  const command::Words words_;
  const std::shared_ptr<const Phrasebook> phrases_ = online_.phrases();
};

struct ModerationVerb {
  std::string_view name;
  Hearing::Said (Hearing::*obey)() const;
  Account::Role role = Account::ADMIN;
};

constexpr ModerationVerb kModerationVerbs[] = {
    {"ignore", &Hearing::Ignore, Account::PLAYER},
    {"unignore", &Hearing::Unignore, Account::PLAYER},
    {"report", &Hearing::Accuse, Account::PLAYER},
    {"kick", &Hearing::Kick},
    {"mute", &Hearing::Mute},
    {"unmute", &Hearing::Unmute},
    {"ban", &Hearing::Ban},
    {"unban", &Hearing::Unban},
    {"bans", &Hearing::ListBans},
    {"reports", &Hearing::Review},
};

}  // namespace

absl::StatusOr<std::string> ObeyModeration(Moderator& moderator, OnlinePlayers& online,
                                           const Account& sender, const command::Words& words) {
  for (const auto& [name, obey, role] : kModerationVerbs) {
    if (name == words.verb && sender.role() >= role)
      return (Hearing(moderator, online, sender, words.text).*obey)();
  }
  return online.phrases()->Refusal("command.unknown", {{"verb", words.verb}});
}

absl::StatusOr<const Account*> AccountNamed(const OnlinePlayers& online, std::string_view name) {
  if (name.empty()) return online.phrases()->Refusal("moderation.no_name");
  if (const Account* const account = online.accounts().Find(name)) return account;
  return online.phrases()->Refusal("lobby.nobody", {{"name", Printable(name)}},
                                   absl::StatusCode::kNotFound);
}

}  // namespace realmkeep::players
