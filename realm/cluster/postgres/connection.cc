#include "realm/cluster/postgres/connection.h"

#include <absl/strings/numbers.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "base/status.h"

namespace realmkeep::postgres {
namespace {

// The server's defaults must neither cancel a statement nor make a commit less than durable. The
// probes have it drop the sessions of a machine that has gone.
constexpr const char* kSessionSettings = R"(
  SET search_path = realmkeep;
  SET default_transaction_isolation = 'read committed';
  SET statement_timeout = 0;
  SET lock_timeout = 0;
  SET idle_in_transaction_session_timeout = 0;
  SET client_min_messages = warning;
  SET jit = off;
  SET tcp_keepalives_idle = 10;
  SET tcp_keepalives_interval = 5;
  SET tcp_keepalives_count = 4;
  SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
  SELECT current_setting('transaction_read_only')::boolean,
         pid || ' ' || extract(epoch FROM backend_start)
    FROM pg_stat_get_activity(pg_backend_pid())
)";

Time WallTime() { return std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now()); }

// It looks even if the deadline has passed, since it may be this process that stood still.
bool AwaitSocket(const PGconn* connection, int events, Time deadline) {
  pollfd socket{.fd = PQsocket(connection), .events = static_cast<int16_t>(events)};
  for (;;) {
    const int64_t left = std::chrono::ceil<Milliseconds>(deadline - WallTime()).count();
    const int ready = poll(&socket, 1, static_cast<int>(std::clamp<int64_t>(left, 0, INT32_MAX)));
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

std::string_view FirstLineOf(std::string_view text) { return text.substr(0, text.find('\n')); }

std::string_view FieldOf(const PGresult* result, int field) {
  const char* const text = PQresultErrorField(result, field);
  return text != nullptr ? text : "";
}

// See "PostgreSQL Error Codes" in its manual.
absl::Status StatusOf(std::string_view state, std::string_view message) {
  if (int code = 0; state.starts_with("RK") && absl::SimpleAtoi(std::string(state, 2, 3), &code))
    return {static_cast<absl::StatusCode>(code), std::string(message)};
  for (const char* passing : {"08", "25006", "40", "53", "55P03", "57", "58"}) {
    if (state.starts_with(passing)) return Unavailable("the database says: {}", message);
  }
  if (state == "XX001" || state == "XX002") return Damaged("the database says: {}", message);
  if (state == "3F000" || state == "42P01" || state == "42883")
    return NotFound("the database says: {}", message);
  return Refused("the database says: {}", message);
}

// While connecting, libpq gives the server's code only as part of a verbose message.
absl::Status WhyNotConnected(const PGconn* connection) {
  constexpr std::string_view kAfterSeverity = ":  ";
  constexpr size_t kStateLength = 5;
  const std::string_view all = PQerrorMessage(connection);
  if (const size_t at = all.find(kAfterSeverity); at != std::string_view::npos) {
    const std::string_view line = FirstLineOf(all.substr(at + kAfterSeverity.size()));
    if (line.find(": ") == kStateLength)
      return StatusOf(line.substr(0, kStateLength), line.substr(kStateLength + 2));
  }
  if (PQconnectionNeedsPassword(connection) != 0)
    return Refused("the database wants a password, and its address has none");
  const std::string_view line = FirstLineOf(all);
  if (line.starts_with("invalid ")) return Invalid("the database's address has an {}", line);
  return Unavailable("cannot reach the database: {}", line);
}

// Only a warning tells of a commit whose wait for the standby someone else has cancelled.
void OnNotice(void* was_unconfirmed, const PGresult* notice) {
  if (FieldOf(notice, PG_DIAG_SOURCE_FUNCTION) == "SyncRepWaitForLSN")
    *static_cast<bool*>(was_unconfirmed) = true;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(const Server& server,
                                                             std::string_view name,
                                                             Duration patience) {
  const Time deadline = WallTime() + patience;
  Server options = server;
  options["application_name"] = name;
  options["client_encoding"] = "UTF8";
  std::vector<const char*> keywords, values;
  for (const auto& [keyword, value] : options) {
    keywords.push_back(keyword.c_str());
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  values.push_back(nullptr);
  std::unique_ptr<Connection> connection(
      new Connection(PQconnectStartParams(keywords.data(), values.data(), /*expand_dbname=*/0)));
  RK_RETURN_IF_ERROR(connection->Connect(deadline));
  RK_ASSIGN_OR_RETURN(const Rows rows, connection->Execute(kSessionSettings, patience));
  if (rows[0].Integer(0) != 0) return Unavailable("the database is a standby, or read-only");
  connection->name_ = name;
  connection->session_ = rows[0].Bytes(1);
  return connection;
}

Connection::~Connection() { PQfinish(connection_); }

absl::Status Connection::Connect(Time deadline) {
  if (PQstatus(connection_) == CONNECTION_BAD) return WhyNotConnected(connection_);
  PQsetNoticeReceiver(connection_, OnNotice, &was_unconfirmed_);
  PQsetErrorVerbosity(connection_, PQERRORS_VERBOSE);
  for (auto step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK;
       step = PQconnectPoll(connection_)) {
    if (step == PGRES_POLLING_FAILED) return WhyNotConnected(connection_);
    if (!AwaitSocket(connection_, step == PGRES_POLLING_READING ? POLLIN : POLLOUT, deadline)) {
      return Unavailable("cannot reach the database: {}:{} does not answer", PQhost(connection_),
                         PQport(connection_));
    }
  }
  PQsetErrorVerbosity(connection_, PQERRORS_TERSE);
  return PQsetnonblocking(connection_, 1) == 0 ? absl::OkStatus() : HungUp();
}

absl::StatusOr<Rows> Connection::Query(const char* sql, Arguments arguments, Duration patience) {
  RK_RETURN_IF_ERROR(failure_);
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (const Argument& argument : arguments) {
    const Parameter& parameter = argument.get();
    if (parameter.size() > INT32_MAX) return Refused("a value is too large for the database");
    types.push_back(parameter.type_);
    values.push_back(parameter.bytes_.data());
    lengths.push_back(static_cast<int>(parameter.size()));
  }
  const int count = static_cast<int>(arguments.size());
  auto statement = statements_.find(sql);
  if (statement == statements_.end()) {
    const std::string name = fmt::format("s{}", statements_.size());
    const int was_sent = PQsendPrepare(connection_, name.c_str(), sql, count, types.data());
    RK_RETURN_IF_ERROR(Finish(was_sent, patience).status());
    statement = statements_.emplace(sql, name).first;
  }
  constexpr int kBinary = 1;
  const std::vector<int> formats(arguments.size(), kBinary);
  return Finish(PQsendQueryPrepared(connection_, statement->second.c_str(), count, values.data(),
                                    lengths.data(), formats.data(), kBinary),
                patience);
}

absl::StatusOr<Rows> Connection::Execute(const std::string& script, Duration patience) {
  RK_RETURN_IF_ERROR(failure_);
  return Finish(PQsendQuery(connection_, script.c_str()), patience);
}

// A commit comes after its statement's rows, and may yet fail, so this reads to the very end.
absl::StatusOr<Rows> Connection::Finish(int was_sent, Duration patience) {
  if (was_sent == 0) return HungUp();
  std::optional<Rows> last;
  absl::Status status;
  for (;;) {
    RK_RETURN_IF_ERROR(Exchange(patience));
    PGresult* const result = PQgetResult(connection_);
    if (result == nullptr) break;
    last.emplace(result);
    if (PQresultStatus(result) != PGRES_FATAL_ERROR || !status.ok()) continue;
    const std::string_view state = FieldOf(result, PG_DIAG_SQLSTATE);
    if (state.empty()) return HungUp();
    status = StatusOf(state, FieldOf(result, PG_DIAG_MESSAGE_PRIMARY));
    // A server that has become read-only is to be left for another.
    if (FieldOf(result, PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR" || state == "25006")
      return Lose(Loss::kHangUp, Unavailable("{}", MessageOf(status)));
  }
  if (std::exchange(was_unconfirmed_, false))
    return Unavailable("the database gave up waiting for its standby");
  RK_RETURN_IF_ERROR(status);
  if (!last) return HungUp();
  return *std::move(last);
}

// Sends and receives until there is a whole result, or the end of them.
absl::Status Connection::Exchange(Duration patience) {
  for (;;) {
    const int unsent = PQflush(connection_);
    if (unsent < 0) return HungUp();
    if (PQisBusy(connection_) == 0) return absl::OkStatus();
    if (!AwaitSocket(connection_, unsent > 0 ? POLLIN | POLLOUT : POLLIN, WallTime() + patience)) {
      return Lose(Loss::kSilence, Unavailable("the database did not answer within {:.1f} s",
                                              std::chrono::duration<double>(patience).count()));
    }
    if (PQconsumeInput(connection_) == 0) return HungUp();
  }
}

absl::Status Connection::Lose(Loss loss, absl::Status status) {
  loss_ = loss;
  failure_ = std::move(status);
  return failure_;
}

absl::Status Connection::HungUp() {
  return Lose(Loss::kHangUp, Unavailable("the connection to the database was lost: {}",
                                         FirstLineOf(PQerrorMessage(connection_))));
}

void Connection::BeginRollback() {
  if (loss_ != Loss::kNone || PQtransactionStatus(connection_) == PQTRANS_IDLE) return;
  if (PQsendQuery(connection_, "ROLLBACK") == 0) HungUp().IgnoreError();
}

bool Connection::IsReusable() {
  if (PQtransactionStatus(connection_) == PQTRANS_ACTIVE && !Finish(1, kPatience).ok())
    return false;
  // All that an idle session ever hears is that it has been ended.
  return PQtransactionStatus(connection_) == PQTRANS_IDLE &&
         !AwaitSocket(connection_, POLLIN, Time());
}

}  // namespace realmkeep::postgres
