#include "realm/players/authenticator.h"

#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "proto/serialized.h"
#include "realm/control/cluster.h"
#include "realm/host/node.h"

namespace realmkeep::players {
namespace {

using Code = absl::StatusCode;
using std::chrono::hours;
using std::chrono::minutes;

constexpr size_t kTicketBytes = 32;

class Hasher final : public Actor {
 public:
  Hasher(std::shared_ptr<Port> port, const Clock& clock) : port_(std::move(port)), clock_(clock) {}

  Time RunTurn() override {
    const std::unique_ptr<Task> task = port_->Take();
    if (task == nullptr) return kNever;
    task->Run(*this);
    return clock_.Now();
  }

 private:
  const std::shared_ptr<Port> port_;
  const Clock& clock_;
};

void Post(Port& port, std::function<void()> work) {
  port.PostReserved(MakeTask<Actor>([work = std::move(work)](Actor&) { work(); }));
}

Pace TimesIn(Duration span, int64_t times) { return {span / times, times}; }

}  // namespace

Authenticator::Authenticator(Node& node, const RealmState& realm, std::shared_ptr<Port> home,
                             Accounts& accounts, const Settings& settings, HashCost cost)
    : node_(node),
      realm_(realm),
      home_(std::move(home)),
      hasher_(std::make_shared<Port>(DungeonId::kNone, node.services->MakeStrand("passwords"))),
      accounts_(accounts),
      cost_(cost),
      tokens_(accounts, node.telemetry,
              settings.players ? settings.players->token_life : std::chrono::days()),
      creations_by_host_(TimesIn(hours(1), settings.limits.new_accounts)),
      failures_by_host_(TimesIn(minutes(1), settings.limits.failed_logins)),
      failures_by_account_(TimesIn(minutes(10), settings.limits.failed_logins)) {}

absl::Status Authenticator::Start(Moderator& moderator) {
  moderator_ = &moderator;
  return hasher_->strand().Start(std::make_unique<Hasher>(hasher_, *node_.clock));
}

Time Authenticator::now() const { return node_.clock->Now(); }

absl::Status Authenticator::Refusal(std::string_view key, Phrasebook::Values values,
                                    Code code) const {
  return realm_.catalog()->phrases().Refusal(key, values, code);
}

void Authenticator::Admit(const Credentials& credentials, Verdict verdict) {
  if (!credentials.token.empty() && !credentials.create)
    return Answer(std::move(verdict), LogInByToken(credentials));
  absl::Status begun = CheckIsReady();
  if (begun.ok())
    begun = credentials.create ? Create(credentials, verdict) : LogIn(credentials, verdict);
  if (!begun.ok()) Answer(std::move(verdict), begun);
}

void Authenticator::Authorize(const Account& account, const std::string& host,
                              const protocol::AccountChange& change, Verdict verdict) {
  absl::Status may = IsGuest(account) ? Refusal("link.player.no_password") : CheckIsReady();
  may.Update(CheckMayTry(&account, host));
  if (!change.erase()) may.Update(CheckIsFit(change.new_password()));
  // Or the name could be had again at once, without its mute.
  if (change.erase() && moderator_->IsMuted(account)) may.Update(Refusal("account.muted"));
  if (!node_.journal.Health().ok()) may.Update(Refusal("account.cannot_save"));
  if (!may.ok()) return Answer(std::move(verdict), may);

  Hash([=, this, &account, cost = cost_, hash = account.password_hash()] {
    const absl::StatusOr<bool> fits = PasswordFits(hash, change.password());
    absl::StatusOr<std::string> new_hash = "";
    if (fits.value_or(false) && !change.erase())
      new_hash = HashPassword(change.new_password(), cost);
    return [=, this, &account] {
      const absl::Status judged =
          Judge(account, host, hash, new_hash.ok() ? fits : new_hash.status());
      if (absl::IsPermissionDenied(judged)) return verdict(Refusal("account.wrong_password"));
      if (!judged.ok()) return verdict(judged);
      if (change.erase()) return verdict(&account);
      Log(Severity::kInfo, "{}: password changed from {}", account.name(), host);
      Account changed = account;
      changed.set_password_hash(*new_hash);
      changed.clear_tokens();
      OnChanged(account);
      accounts_.Replace(changed);
      AnswerWhenDurable(verdict, account);
    };
  });
}

absl::Status Authenticator::CheckIsReady() const {
  return hashing_ < limits::kMaxWaitingLogins ? absl::OkStatus()
                                              : Refusal("login.busy", {}, Code::kUnavailable);
}

absl::Status Authenticator::CheckIsFree(const std::string& name) const {
  if (accounts_.Find(name) != nullptr) return Refusal("login.name_taken", {{"name", name}});
  return node_.journal.Health().ok() ? absl::OkStatus()
                                     : Refusal("login.cannot_save", {}, Code::kUnavailable);
}

absl::Status Authenticator::CheckIsFit(const std::string& password) const {
  if (CheckPassword(password).ok()) return absl::OkStatus();
  return Refusal("login.bad_password",
                 {{"least", limits::kMinPasswordBytes}, {"most", limits::kMaxPasswordBytes}},
                 Code::kInvalidArgument);
}

absl::Status Authenticator::Create(const Credentials& credentials, const Verdict& verdict) {
  if (!IsAccountName(credentials.name)) {
    return Refusal("login.bad_name", {{"most", limits::kMaxAccountNameBytes}},
                   Code::kInvalidArgument);
  }
  RK_RETURN_IF_ERROR(CheckIsFit(credentials.password));
  RK_RETURN_IF_ERROR(CheckIsFree(credentials.name));
  RK_RETURN_IF_ERROR(moderator_->CheckMayEnter(nullptr, credentials.host));
  RK_RETURN_IF_ERROR(moderator_->CheckNewName(credentials.name));
  if (!creations_by_host_.Allows(credentials.host, now())) {
    return Refusal("login.too_many_accounts");
  }
  proto::LobbyNote note;
  note.mutable_creation()->set_host(credentials.host);
  Count(note);
  Hash([this, credentials, verdict, cost = cost_] {
    return [=, this, hash = HashPassword(credentials.password, cost)] {
      const std::string& name = credentials.name;
      absl::Status sound =
          hash.ok() ? CheckIsFree(name) : Refusal("login.busy", {}, Code::kUnavailable);
      if (sound.ok()) sound = moderator_->CheckNewName(name);
      if (!sound.ok()) return verdict(sound);
      Log(Severity::kInfo, "{}: account created from {}", name, credentials.host);
      const Account& account = accounts_.Add(name, *hash);
      moderator_->OnCreated(account);
      homes_[&account] = credentials.host;
      AnswerWhenDurable(verdict, account);
    };
  });
  return absl::OkStatus();
}

absl::Status Authenticator::LogIn(const Credentials& credentials, const Verdict& verdict) {
  const std::string& host = credentials.host;
  const Account* const account = accounts_.Find(credentials.name);
  RK_RETURN_IF_ERROR(moderator_->CheckMayEnter(nullptr, host));
  RK_RETURN_IF_ERROR(CheckMayTry(account, host));
  if (account == nullptr) return Fail(account, host);
  Hash([=, this, hash = account->password_hash()] {
    return [=, this, fits = PasswordFits(hash, credentials.password)] {
      absl::Status may = Judge(*account, host, hash, fits);
      if (may.ok()) may = moderator_->CheckMayEnter(account, host);
      may.ok() ? verdict(account) : verdict(may);
    };
  });
  return absl::OkStatus();
}

// A token cannot be guessed, so no throttle applies, and others' failures lock out none who has
// one.
absl::StatusOr<const Account*> Authenticator::LogInByToken(const Credentials& credentials) {
  const Account* const account = accounts_.Find(credentials.name);
  if (account == nullptr || !tokens_.IsValid(*account, credentials.token)) {
    return Refusal("login.bad_token", {}, Code::kPermissionDenied);
  }
  RK_RETURN_IF_ERROR(moderator_->CheckMayEnter(account, credentials.host));
  tokens_.Renew(*account, credentials.token);
  homes_[account] = credentials.host;
  return account;
}

absl::Status Authenticator::Judge(const Account& account, const std::string& host,
                                  const std::string& hash, const absl::StatusOr<bool>& fits) {
  // Again, so that many guesses at once gain nothing.
  RK_RETURN_IF_ERROR(CheckMayTry(&account, host));
  if (!fits.ok()) {
    Log(Severity::kWarning, "{}: cannot check a password: {}", account.name(),
        MessageOf(fits.status()));
    return Refusal("login.busy", {}, Code::kUnavailable);
  }
  if (!*fits || hash != account.password_hash()) return Fail(&account, host);
  homes_[&account] = host;
  return absl::OkStatus();
}

absl::Status Authenticator::CheckMayTry(const Account* account, const std::string& host) const {
  const auto home = homes_.find(account);
  const bool is_spared = account == nullptr || (home != homes_.end() && home->second == host);
  if (failures_by_host_.Allows(host, now()) &&
      (is_spared || failures_by_account_.Allows(account->name(), now()))) {
    return absl::OkStatus();
  }
  return Refusal("login.too_many_failures");
}

absl::Status Authenticator::Fail(const Account* account, const std::string& host) {
  proto::LobbyNote note;
  note.mutable_failure()->set_host(host);
  if (account != nullptr) note.mutable_failure()->set_account(account->name());
  Count(note);
  if (account != nullptr) {
    Log(Severity::kInfo, "{}: wrong password from {}", account->name(), host);
  }
  return Refusal("login.wrong", {}, Code::kPermissionDenied);
}

void Authenticator::Count(const proto::LobbyNote& note) {
  Hear(note);
  if (realm_.cluster != nullptr)
    realm_.cluster->Tell(Cluster::kAllOthers, Cluster::Topic::kLobby, Serialized(note));
}

void Authenticator::Hear(const proto::LobbyNote& note) {
  if (note.has_creation()) creations_by_host_.Take(note.creation().host(), now());
  if (note.has_forgiven()) {
    const std::string& changed = note.forgiven().account();
    failures_by_account_.Forget(changed);
    std::erase_if(tickets_,
                  [&](const auto& entry) { return entry.second.account->name() == changed; });
  }
  if (!note.has_failure()) return;
  failures_by_host_.Take(note.failure().host(), now());
  const std::string& name = note.failure().account();
  if (!name.empty() && failures_by_account_.Allows(name, now()))
    failures_by_account_.Take(name, now());
}

void Authenticator::Answer(Verdict verdict, absl::StatusOr<const Account*> outcome) {
  Post(*home_, [verdict = std::move(verdict), outcome = std::move(outcome)] { verdict(outcome); });
}

void Authenticator::AnswerWhenDurable(Verdict verdict, const Account& account) {
  accounts_.WhenSaved([this, verdict = std::move(verdict), &account] {
    if (accounts_.Find(account.name()) == &account) return verdict(&account);
    verdict(Refusal("login.name_taken", {{"name", account.name()}}));
  });
}

void Authenticator::Hash(std::function<std::function<void()>()> work) {
  ++hashing_;
  Post(*hasher_, [this, home = home_, work = std::move(work)] {
    Post(*home, [this, rest = work()] {
      --hashing_;
      rest();
    });
  });
}

std::string Authenticator::IssueTicket(const Account& account) {
  std::erase_if(tickets_, [&](const auto& entry) {
    return entry.second.account == &account || entry.second.expires <= now();
  });
  std::string secret = RandomBytes(kTicketBytes);
  tickets_[secret] = {&account, now() + Milliseconds(limits::kTicketLifeMs)};
  return secret;
}

absl::StatusOr<const Account*> Authenticator::Redeem(const std::string& secret,
                                                     std::string_view host) {
  const auto ticket = tickets_.extract(secret);
  if (ticket.empty() || ticket.mapped().expires <= now()) {
    return Refusal("login.bad_ticket", {}, Code::kPermissionDenied);
  }
  RK_RETURN_IF_ERROR(moderator_->CheckMayEnter(ticket.mapped().account, host));
  return ticket.mapped().account;
}

void Authenticator::OnChanged(const Account& account) {
  proto::LobbyNote note;
  note.mutable_forgiven()->set_account(account.name());
  Count(note);
}

}  // namespace realmkeep::players
