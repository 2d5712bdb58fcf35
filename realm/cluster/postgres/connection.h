#pragma once

// As much of libpq as a realm needs, with ownership and Status.
//
// A failure is Unavailable if the same call may succeed later, and then it may have taken effect.
// A malformed address is Invalid. A wrong password, a missing database and a missing permission are
// Refused. A missing table or function is NotFound. SQL may raise a status of its own, with the
// SQLSTATE RK0nn for the code nn.

#include <absl/status/statusor.h>

#include <atomic>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.h"
#include "realm/cluster/postgres/address.h"

struct pg_conn;
struct pg_result;

namespace realmkeep::postgres {

// How long the server may be silent over a small call.
inline constexpr Duration kPatience = std::chrono::seconds(2);

// A value for $1, $2 and so on, which is sent in binary.
class Parameter {
 public:
  // A bigint, with the bits of an unsigned one; or a boolean.
  template <std::integral Integer>
  Parameter(Integer value) : Parameter(Of(static_cast<uint64_t>(value))) {}
  Parameter(bool value);

  // A bytea, which is the type for all that players write; and a text.
  static Parameter Bytes(std::string_view bytes);
  static Parameter Text(std::string_view text);

  // An empty bigint[] and an empty bytea[], and what adds to each.
  static Parameter Integers();
  static Parameter ByteStrings();
  void Add(uint64_t integer);
  void Add(std::string_view bytes);
  void AddNull();

  // In bytes.
  size_t size() const { return bytes_.size(); }

 private:
  friend class Connection;

  Parameter(uint32_t type, std::string bytes) : type_(type), bytes_(std::move(bytes)) {}
  static Parameter Of(uint64_t integer);
  void BeginElement(uint32_t length);

  uint32_t type_;
  std::string bytes_;
};

// Borrows the parameters of one call, which may be temporaries.
class Argument {
 public:
  Argument(const Parameter& parameter) : borrowed_(&parameter) {}
  template <std::integral Integer>
  Argument(Integer value) : own_(value) {}

  const Parameter& get() const { return borrowed_ != nullptr ? *borrowed_ : own_; }

 private:
  const Parameter* borrowed_ = nullptr;
  Parameter own_ = false;
};
using Arguments = std::initializer_list<Argument>;

// One row of a result, valid as long as that is.
class Row {
 public:
  Row(const pg_result* result, int number) : result_(result), number_(number) {}

  bool IsNull(int column) const;
  // Of a boolean, smallint, integer or bigint, and so not of an uncast sum. Null is 0.
  uint64_t Integer(int column) const;
  // Of a bytea or a text. Null is empty.
  std::string_view Bytes(int column) const;

 private:
  const pg_result* result_;
  int number_;
};

// A whole result.
class Rows {
 public:
  explicit Rows(pg_result* result);

  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }
  size_t size() const { return rows_.size(); }
  bool empty() const { return rows_.empty(); }
  const Row& operator[](size_t number) const { return rows_.at(number); }

 private:
  std::shared_ptr<pg_result> result_;
  std::vector<Row> rows_;
};

// One session, for one thread at a time. Its search path is the schema `realmkeep`.
//
// A call fails once the server has been silent for `patience`, and so do all later ones. Nothing is
// ever cancelled, since a commit whose wait for the standby is cancelled reports success.
class Connection {
 public:
  // A standby is Unavailable. `name` is the session's application_name.
  static absl::StatusOr<std::unique_ptr<Connection>> Open(const Server& server,
                                                          std::string_view name,
                                                          Duration patience = kPatience);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // One statement. It is prepared once, so `sql` must be a literal.
  absl::StatusOr<Rows> Query(const char* sql, Arguments arguments = {},
                             Duration patience = kPatience);

  // Any number of statements, in one transaction unless they say otherwise. The server has all
  // before it runs any, so a client that freezes holds no lock. The rows are those of the last,
  // and are good for all but a bytea.
  absl::StatusOr<Rows> Execute(const std::string& script, Duration patience = kPatience);

  // Why it is of no more use, if it is not.
  enum class Loss : uint8_t { kNone, kSilence, kHangUp };
  Loss loss() const { return loss_; }

 private:
  friend class Pool;

  explicit Connection(pg_conn* connection) : connection_(connection) {}

  absl::Status Connect(Time deadline);
  absl::StatusOr<Rows> Finish(int was_sent, Duration patience);
  absl::Status Exchange(Duration patience);
  absl::Status Lose(Loss loss, absl::Status status);
  absl::Status HungUp();
  // Neither waits, unless a rollback has yet to be answered.
  void BeginRollback();
  bool IsReusable();

  pg_conn* const connection_;
  std::string name_;
  // The server's process and when it began, which together tell it from any other.
  std::string session_;
  std::map<const char*, std::string> statements_;
  bool was_unconfirmed_ = false;
  Loss loss_ = Loss::kNone;
  absl::Status failure_;
};

// Connections to whichever of an address's servers takes writes, which are opened as they are
// needed. Any thread may use it. A session that was given up in mid-call may still hold locks, so
// the pool ends it before it lends another.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  struct Return {
    void operator()(Connection* connection) const;
    std::shared_ptr<Pool> pool;
  };
  // It keeps the pool alive. If it ends within a transaction, that is rolled back.
  using Loan = std::unique_ptr<Connection, Return>;

  // It only checks the address. `name` is the application_name of its sessions.
  static absl::StatusOr<std::shared_ptr<Pool>> Open(std::string_view address, std::string name);

  // With a `name`, the session bears that one instead.
  absl::StatusOr<Loan> Take(std::string_view name = {});

  // On any connection.
  absl::StatusOr<Rows> Query(const char* sql, Arguments arguments = {},
                             Duration patience = kPatience);

 private:
  Pool(std::vector<Server> servers, std::string name)
      : servers_(std::move(servers)), name_(std::move(name)) {}

  std::unique_ptr<Connection> TakeIdle(std::string_view name);
  absl::StatusOr<std::unique_ptr<Connection>> Connect(std::string_view name);
  absl::Status EndAbandoned(Connection& connection);
  void Keep(std::unique_ptr<Connection> connection);

  const std::vector<Server> servers_;
  const std::string name_;
  std::atomic<size_t> first_server_ = 0;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::vector<std::string> abandoned_;
};

}  // namespace realmkeep::postgres
