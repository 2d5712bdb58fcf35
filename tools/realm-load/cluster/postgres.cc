#include "tools/realm-load/cluster/postgres.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>
#include <sstream>

#include "base/status.h"
#include "tools/realm-load/cluster/await.h"

namespace realmkeep::load {
namespace {

namespace fs = std::filesystem;

// Debian keeps the servers out of PATH, in a folder for each version.
absl::StatusOr<fs::path> FindPostgres() {
  std::error_code error;
  int newest = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator("/usr/lib/postgresql", error)) {
    int version = 0;
    if (absl::SimpleAtoi(entry.path().filename().string(), &version) &&
        fs::exists(entry.path() / "bin/initdb", error)) {
      newest = std::max(newest, version);
    }
  }
  if (newest > 0) return fs::path(fmt::format("/usr/lib/postgresql/{}/bin", newest));
  const char* const path = std::getenv("PATH");
  const std::vector<std::string> folders = absl::StrSplit(path != nullptr ? path : "", ':');
  for (const std::string& folder : folders) {
    const fs::path program = fs::canonical(fs::path(folder) / "initdb", error);
    if (!error) return program.parent_path();
  }
  return NotFound("PostgreSQL's initdb is not there to run; install the package postgresql");
}

// The temporary folder, unless that is root's and closed to others.
fs::path FolderForServers() {
  fs::path way;
  for (const fs::path& step : fs::canonical(fs::temp_directory_path())) {
    const fs::perms rights = fs::status(way /= step).permissions();
    if (geteuid() == 0 && (rights & fs::perms::others_exec) == fs::perms::none) return "/tmp";
  }
  return way;
}

// The fields of /proc/PID/stat that follow the name; none if the process is gone.
std::vector<std::string> StatOf(const std::string& process) {
  std::string line;
  std::getline(std::ifstream("/proc/" + process + "/stat"), line);
  std::istringstream words(line.substr(line.rfind(')') + 1));
  return {std::istream_iterator<std::string>(words), {}};
}

// Of the children that it has waited for.
double BusySecondsOfEnded(pid_t process) {
  constexpr size_t kFirst = 13, kEnd = 15;
  const std::vector<std::string> fields = StatOf(std::to_string(process));
  double ticks = 0;
  for (size_t i = kFirst; i < std::min(kEnd, fields.size()); ++i) ticks += std::stod(fields[i]);
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

}  // namespace

std::string DatabaseAddress::ToString() const {
  const std::vector<std::string_view> hosts(ports.size(), "127.0.0.1");
  return fmt::format(
      "host={0} hostaddr={0} port={1} dbname={2} user={2} password={3} sslmode=disable{4}",
      fmt::to_string(fmt::join(hosts, ",")), fmt::join(ports, ","), name, password,
      ports.size() > 1 ? " target_session_attrs=read-write" : "");
}

absl::StatusOr<std::unique_ptr<PostgresHome>> PostgresHome::Make() {
  std::unique_ptr<PostgresHome> home(new PostgresHome);
  RK_ASSIGN_OR_RETURN(home->programs_, FindPostgres());
  std::string folder = FolderForServers() / "realmkeep-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return Unavailable("cannot make the folder {}", folder);
  home->folder_ = folder;
  std::random_device device;
  home->password_ = fmt::format("p{:08x}{:08x}{:08x}", device(), device(), device());
  if (geteuid() != 0) return home;
  const passwd* user = getpwnam("postgres");
  if (user == nullptr) user = getpwnam("nobody");
  if (user == nullptr || chown(home->folder().c_str(), user->pw_uid, user->pw_gid) != 0)
    return Refused("PostgreSQL does not run as root, and neither postgres nor nobody can stand in");
  home->options_.user = {user->pw_uid, user->pw_gid};
  return home;
}

PostgresHome::~PostgresHome() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

absl::StatusOr<std::unique_ptr<Child>> PostgresHome::StartServer(std::vector<std::string> command,
                                                                 const fs::path& log,
                                                                 int last_signal) const {
  Child::Options options = options_;
  options.keeps_log = options.is_server = true;
  options.last_signal = last_signal;
  return Child::Start(std::move(command), log, options);
}

absl::StatusOr<std::string> PostgresHome::Run(std::vector<std::string> command) const {
  return Child::Run(std::move(command), folder() / "run.log", options_);
}

// By the socket in the folder, which no other user can enter.
absl::StatusOr<std::string> PostgresHome::Ask(int port, const std::string& sql,
                                              const std::string& database) const {
  return Run({programs_ / "psql", "--no-psqlrc", "--no-align", "--tuples-only",
              "--field-separator= ", "--host", folder(), "--port", std::to_string(port),
              "--username=postgres", "--dbname", database, "--command", sql});
}

absl::Status PostgresHome::CreateDatabase(int port, const std::string& name) const {
  const fs::path script = folder() / "create.sql";
  std::ofstream(script) << fmt::format(
      "CREATE ROLE {0} LOGIN PASSWORD '{1}'; CREATE DATABASE {0} OWNER {0};", name, password_);
  fs::permissions(script, fs::perms::others_read, fs::perm_options::add);
  return Ask(port, fmt::format("\\include '{}'", script.string())).status();
}

absl::StatusOr<std::unique_ptr<PrivatePostgres>> PrivatePostgres::Start() {
  std::unique_ptr<PrivatePostgres> self(new PrivatePostgres);
  RK_ASSIGN_OR_RETURN(self->home_, PostgresHome::Make());
  const PostgresHome& home = *self->home_;
  const fs::path data = home.folder() / "data", log = home.folder() / "log";
  RK_RETURN_IF_ERROR(
      home.Run({home.programs() / "initdb", "--no-sync", "--no-locale", "--encoding=UTF8",
                "--username=postgres", "--auth-local=trust", "--auth-host=scram-sha-256", data})
          .status());
  RK_ASSIGN_OR_RETURN(
      self->server_,
      home.StartServer({home.programs() / "postgres", "-D", data, "-h", "127.0.0.1", "-p",
                        std::to_string(self->port_.number()), "-k", home.folder()},
                       log, SIGQUIT));
  RK_RETURN_IF_ERROR(Await("PostgreSQL to start", [&] {
    if (self->server_->Ended()) return GiveUp("PostgreSQL has ended:\n" + TailOf(log));
    return home.Ask(self->port_.number(), "SELECT 1").status();
  }));
  return self;
}

absl::StatusOr<DatabaseAddress> PrivatePostgres::NewDatabase() {
  const std::string name = fmt::format("realm{}", ++databases_);
  RK_RETURN_IF_ERROR(home_->CreateDatabase(port_.number(), name));
  return DatabaseAddress{{port_.number()}, home_->password(), name};
}

absl::StatusOr<PrivatePostgres::Work> PrivatePostgres::WorkOn(
    const DatabaseAddress& database) const {
  RK_ASSIGN_OR_RETURN(const std::string row, home_->Ask(port_.number(), R"(
      SELECT (SELECT sum(batch) FROM realmkeep.nodes), xact_commit,
             tup_inserted + tup_updated + tup_deleted, pg_current_wal_lsn() - '0/0'
      FROM pg_stat_database WHERE datname = current_database())",
                                                        database.name));
  Work work;
  if (!(std::istringstream(row) >> work.batches >> work.transactions >> work.rows >>
        work.wal_bytes)) {
    return Refused("PostgreSQL's statistics read '{}'", row);
  }
  return work;
}

double PrivatePostgres::CpuSeconds() const {
  double seconds = server_->BusySeconds() + BusySecondsOfEnded(server_->pid());
  for (const pid_t child : ChildrenOf(server_->pid())) seconds += BusySecondsOf(child);
  return seconds;
}

std::vector<pid_t> ChildrenOf(pid_t parent) {
  std::vector<pid_t> children;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    pid_t process = 0;
    if (parent <= 0 || !absl::SimpleAtoi(name, &process)) continue;
    const std::vector<std::string> fields = StatOf(name);
    if (fields.size() > 1 && fields[1] == std::to_string(parent)) children.push_back(process);
  }
  return children;
}

}  // namespace realmkeep::load
