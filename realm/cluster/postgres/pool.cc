#include <algorithm>
#include <chrono>

#include "base/status.h"
#include "realm/cluster/postgres/connection.h"

namespace realmkeep::postgres {

absl::StatusOr<std::shared_ptr<Pool>> Pool::Open(std::string_view address, std::string name) {
  RK_ASSIGN_OR_RETURN(std::vector<Server> servers, ServersOf(address));
  return std::shared_ptr<Pool>(new Pool(std::move(servers), std::move(name)));
}

absl::StatusOr<Pool::Loan> Pool::Take(std::string_view name) {
  if (name.empty()) name = name_;
  std::unique_ptr<Connection> connection = TakeIdle(name);
  if (connection == nullptr) {
    RK_ASSIGN_OR_RETURN(connection, Connect(name));
  }
  Loan loan(connection.release(), {shared_from_this()});
  if (loan->name_ != name) {
    RK_RETURN_IF_ERROR(
        loan->Query("SELECT set_config('application_name', $1, false)", {Parameter::Text(name)})
            .status());
    loan->name_ = name;
  }
  RK_RETURN_IF_ERROR(EndAbandoned(*loan));
  return loan;
}

absl::StatusOr<Rows> Pool::Query(const char* sql, Arguments arguments, Duration patience) {
  RK_ASSIGN_OR_RETURN(const Loan connection, Take());
  return connection->Query(sql, arguments, patience);
}

std::unique_ptr<Connection> Pool::TakeIdle(std::string_view name) {
  std::unique_ptr<Connection> connection;
  {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return nullptr;
    const auto is_named = [&](const auto& idle) { return idle->name_ == name; };
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(), is_named);
    const auto taken = (found != idle_.rend() ? found : idle_.rbegin()).base() - 1;
    connection = std::move(*taken);
    idle_.erase(taken);
  }
  if (connection->IsReusable()) return connection;
  // What befell one has most likely befallen all.
  const std::lock_guard lock(mutex_);
  idle_.clear();
  return nullptr;
}

// It begins with the server that served last, or else goes on where the last attempt ran out of
// time.
absl::StatusOr<std::unique_ptr<Connection>> Pool::Connect(std::string_view name) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  const size_t first = first_server_;
  std::vector<absl::Status> failures(servers_.size());
  for (size_t i = 0; i < servers_.size(); ++i) {
    const size_t server = (first + i) % servers_.size();
    auto connection =
        Connection::Open(servers_[server], name, servers_.size() > 1 ? kPatience / 2 : kPatience);
    first_server_ = connection.ok() ? server : server + 1;
    if (connection.ok()) return connection;
    failures[server] = connection.status();
    if (std::chrono::steady_clock::now() >= deadline) break;
  }
  // A refusal says more than a server that is down. Which was tried first must not matter, or the
  // log would get a new reason with each attempt.
  absl::Status failure;
  for (const absl::Status& each : failures) {
    if (failure.ok() || (absl::IsUnavailable(failure) && !each.ok())) failure = each;
  }
  return failure;
}

absl::Status Pool::EndAbandoned(Connection& connection) {
  std::vector<std::string> sessions;
  {
    const std::lock_guard lock(mutex_);
    if (abandoned_.empty()) return absl::OkStatus();
    sessions = abandoned_;
  }
  Parameter list = Parameter::ByteStrings();
  for (const std::string& session : sessions) list.Add(session);
  constexpr const char* kEnd = R"(
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE convert_to(pid || ' ' || extract(epoch FROM backend_start), 'UTF8') = ANY($1))";
  RK_RETURN_IF_ERROR(connection.Query(kEnd, {list}).status());
  const std::lock_guard lock(mutex_);
  for (const std::string& session : sessions) std::erase(abandoned_, session);
  return absl::OkStatus();
}

void Pool::Keep(std::unique_ptr<Connection> connection) {
  constexpr size_t kMostIdle = 6;
  connection->BeginRollback();
  const std::lock_guard lock(mutex_);
  if (connection->loss() != Connection::Loss::kNone) {
    abandoned_.push_back(connection->session_);
    idle_.clear();
  } else if (idle_.size() < kMostIdle) {
    idle_.push_back(std::move(connection));
  }
}

void Pool::Return::operator()(Connection* connection) const {
  pool->Keep(std::unique_ptr<Connection>(connection));
}

}  // namespace realmkeep::postgres
