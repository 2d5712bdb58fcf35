#include "tools/realm-load/cluster/patroni.h"

#include <unistd.h>

#include <csignal>
#include <fstream>

#include "base/status.h"
#include "tools/realm-load/cluster/await.h"

namespace realmkeep::load {
namespace {

constexpr const char* kPatroni = "/usr/bin/patroni";
constexpr const char* kEtcd = "/usr/bin/etcd";
// Each question costs Patroni one of its own, to PostgreSQL.
constexpr Patience kWithPatroni{.seconds = 180, .between_tries = 0.2};

constexpr const char* kPatroniSettings = R"(scope: trial
name: m{member}
restapi:
  listen: {api}
  connect_address: {api}
  authentication: {{username: patroni, password: {password}}}
etcd3:
  host: {etcd}
watchdog:
  mode: "off"
bootstrap:
  dcs:
    ttl: {ttl}
    loop_wait: 1
    retry_timeout: 2
    synchronous_mode: true
    synchronous_mode_strict: true
    postgresql:
      use_pg_rewind: true
      parameters: {{wal_log_hints: "on", wal_keep_size: 512MB}}
  initdb: [no-locale, no-sync, encoding: UTF8]
postgresql:
  listen: {address}
  connect_address: {address}
  bin_dir: "{programs}"
  data_dir: "{folder}/m{member}"
  pgpass: "{folder}/m{member}.pgpass"
  basebackup: [no-sync, checkpoint: fast]
  remove_data_directory_on_rewind_failure: true
  authentication:
    superuser: {{username: postgres, password: {password}}}
    replication: {{username: replicator, password: {password}}}
  parameters:
    unix_socket_directories: "{folder}"
  pg_hba:
    - local all all trust
    - host all all 127.0.0.1/32 scram-sha-256
    - host replication all 127.0.0.1/32 scram-sha-256
)";

}  // namespace

absl::Status Patroni::CheckInstalled() {
  if (access(kPatroni, X_OK) == 0 && access(kEtcd, X_OK) == 0) return absl::OkStatus();
  return NotFound("it needs the packages patroni, python3-etcd and etcd-server");
}

absl::StatusOr<std::unique_ptr<Patroni>> Patroni::Start() {
  std::unique_ptr<Patroni> self(new Patroni);
  RK_ASSIGN_OR_RETURN(self->home_, PostgresHome::Make());
  self->address_ = {.password = self->home_->password(), .name = "realm"};
  RK_RETURN_IF_ERROR(self->StartEtcd());
  for (size_t member = 0; member < self->members_.size(); ++member) {
    self->address_.ports.push_back(self->members_[member].port.number());
    self->Configure(member);
    RK_RETURN_IF_ERROR(self->Launch(member));
  }
  RK_ASSIGN_OR_RETURN(const size_t primary, self->AwaitWhole());
  RK_RETURN_IF_ERROR(self->home_->CreateDatabase(self->address_.ports[primary], "realm"));
  return self;
}

// Each stops its server. They do so together, or one would take another's place.
Patroni::~Patroni() {
  for (const Member& member : members_) {
    if (member.process) member.process->Signal(SIGTERM);
  }
}

absl::Status Patroni::StartEtcd() {
  const std::string clients = "http://" + etcd_port_.address();
  const std::string peers = "http://" + etcd_peer_port_.address();
  const std::filesystem::path log = home_->folder() / "etcd.log";
  RK_ASSIGN_OR_RETURN(
      etcd_, home_->StartServer(
                 {kEtcd, "--data-dir", home_->folder() / "etcd", "--listen-client-urls", clients,
                  "--advertise-client-urls", clients, "--listen-peer-urls", peers,
                  "--initial-advertise-peer-urls", peers, "--initial-cluster", "default=" + peers},
                 log, SIGKILL));
  return Await("etcd to start", [&] {
    if (etcd_->Ended()) return GiveUp("etcd has ended:\n" + TailOf(log));
    return AnswersOk(etcd_port_, "/health") ? absl::OkStatus() : Unavailable("it is not healthy");
  });
}

void Patroni::Configure(size_t member) const {
  const std::filesystem::path file = FileOf(member, ".yml");
  std::ofstream(file) << fmt::format(
      fmt::runtime(kPatroniSettings), fmt::arg("member", member),
      fmt::arg("api", members_[member].api.address()),
      fmt::arg("address", members_[member].port.address()), fmt::arg("etcd", etcd_port_.address()),
      fmt::arg("ttl", kTtlSeconds), fmt::arg("programs", home_->programs().string()),
      fmt::arg("folder", home_->folder().string()), fmt::arg("password", home_->password()));
  std::filesystem::permissions(file, std::filesystem::perms::others_read,
                               std::filesystem::perm_options::add);
}

absl::Status Patroni::Launch(size_t member) {
  RK_ASSIGN_OR_RETURN(
      members_[member].process,
      home_->StartServer({kPatroni, FileOf(member, ".yml")}, FileOf(member, ".log"), SIGTERM));
  return absl::OkStatus();
}

absl::StatusOr<size_t> Patroni::AwaitPrimary() {
  size_t primary = 0;
  const auto find = [&] {
    for (primary = 0; primary < members_.size(); ++primary) {
      const Member& member = members_[primary];
      if (member.process && member.process->Ended()) return GiveUp("a Patroni has ended");
      if (member.process && AnswersOk(member.api, "/primary")) return absl::OkStatus();
    }
    return Unavailable("none of them is");
  };
  RK_RETURN_IF_ERROR(Explain(Await("a primary", find, kWithPatroni)));
  return primary;
}

absl::StatusOr<size_t> Patroni::AwaitWhole() {
  size_t primary = 0;
  const auto check = [&]() -> absl::Status {
    RK_ASSIGN_OR_RETURN(primary, AwaitPrimary());
    bool has_heir = false;
    for (const Member& member : members_) has_heir |= AnswersOk(member.api, "/synchronous");
    if (!has_heir) return Unavailable("none is synchronous");
    RK_ASSIGN_OR_RETURN(const std::string count,
                        home_->Ask(members_[primary].port.number(),
                                   "SELECT count(*) FROM pg_stat_replication "
                                   "WHERE state = 'streaming' AND flush_lsn IS NOT NULL"));
    return count == "2\n" ? absl::OkStatus() : Unavailable("not both are streaming");
  };
  RK_RETURN_IF_ERROR(Explain(Await("two standbys", check, kWithPatroni)));
  return primary;
}

absl::Status Patroni::Kill(size_t member) {
  // Patroni sets its server free, which is then known only by this file.
  pid_t server = 0;
  std::ifstream(FileOf(member, "") / "postmaster.pid") >> server;
  if (server <= 1) return Refused("the primary has no postmaster.pid");
  kill(server, SIGSTOP);
  members_[member].process->End(SIGKILL);
  members_[member].process.reset();
  for (const pid_t backend : ChildrenOf(server)) kill(backend, SIGKILL);
  kill(server, SIGKILL);
  return absl::OkStatus();
}

std::filesystem::path Patroni::FileOf(size_t member, std::string_view ending) const {
  return home_->folder() / fmt::format("m{}{}", member, ending);
}

absl::Status Patroni::Explain(const absl::Status& status) const {
  if (status.ok() || WasInterrupted()) return status;
  std::string text(MessageOf(status));
  for (size_t member = 0; member < members_.size(); ++member)
    text += fmt::format("\n\nThe log of Patroni {}:\n{}", member, TailOf(FileOf(member, ".log")));
  return GiveUp(text);
}

}  // namespace realmkeep::load
