#include "realm/cluster/postgres/schema.h"

#include <string>

#include "base/status.h"

namespace realmkeep::postgres {

absl::StatusOr<bool> Schema::IsInstalled(Connection& connection) const {
  RK_ASSIGN_OR_RETURN(const Rows table,
                      connection.Query("SELECT to_regclass('realmkeep.versions') IS NOT NULL"));
  if (table[0].Integer(0) == 0) return false;
  RK_ASSIGN_OR_RETURN(const Rows rows,
                      connection.Query("SELECT version FROM realmkeep.versions WHERE name = $1",
                                       {Parameter::Text(name)}));
  if (rows.empty()) return false;
  if (rows[0].Integer(0) == version) return true;
  return Refused(
      "the database's {} tables have version {}, and this Realmkeep reads version {}: use a newer "
      "one",
      name, rows[0].Integer(0), version);
}

absl::Status Schema::Install(Connection& connection) const {
  RK_ASSIGN_OR_RETURN(const bool is_installed, IsInstalled(connection));
  if (is_installed) return absl::OkStatus();
  // The lock's key is "RLMK". IF NOT EXISTS would want the right to make a schema even if there is
  // one.
  const std::string sql = fmt::format(R"(
    SELECT pg_advisory_xact_lock(1380732235);
    DO $install$ BEGIN
      IF NOT EXISTS(SELECT FROM pg_namespace WHERE nspname = 'realmkeep') THEN
        CREATE SCHEMA realmkeep;
      END IF;
      CREATE TABLE IF NOT EXISTS realmkeep.versions (name text PRIMARY KEY, version bigint NOT NULL);
      INSERT INTO realmkeep.versions VALUES ('{}', {}) ON CONFLICT DO NOTHING;
      IF FOUND THEN EXECUTE $script$ {} $script$; END IF;
    END $install$)",
                                      name, version, script);
  // Each new index is synced to disk.
  constexpr int kSmallCalls = 10;
  RK_RETURN_IF_ERROR(Within("cannot make the realm's tables",
                            connection.Execute(sql, kSmallCalls * kPatience).status()));
  return IsInstalled(connection).status();
}

}  // namespace realmkeep::postgres
