#include <sched.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "base/log.h"
#include "base/status.h"
#include "base/subnet.h"
#include "base/version.h"
#include "realm/daemon/readiness.h"
#include "realm/daemon/stop_signal.h"
#include "realm/world/secret.h"
#include "task/thread.h"
#include "tools/realm-sidecar/send.h"
#include "tools/realm-sidecar/site.h"

namespace realmkeep::sidecar {
namespace {

struct Options {
  std::string bridge = "127.0.0.1:7400";
  std::string http = "127.0.0.1:8081";
  std::vector<std::string> http_names;
  std::optional<std::filesystem::path> password_file;
  std::vector<std::string> proxies;
  std::string database = "sidecar.db";
  Retention retention;
};

// Lower than any niceness. That would be too low inside realmd, whose threads share locks.
void UseOnlySpareCores() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_IDLE, &none);
}

absl::Status Explain(const std::string& database, const absl::Status& status) {
  if (!absl::IsDataLoss(status)) return Within(database, status);
  return Damaged("{}: {}; move it aside, and only past events are lost", database,
                 MessageOf(status));
}

absl::StatusOr<std::string> ReadPrivate(const std::filesystem::path& file) {
  absl::StatusOr<std::string> secret = ReadSecret(file);
  const std::optional<std::string> exposure = ExposureOf(file);
  if (secret.ok() && exposure) Log(Severity::kWarning, "{}", *exposure);
  return secret;
}

absl::StatusOr<std::optional<Login>> LoginOf(const Options& options) {
  const std::optional<std::filesystem::path> file =
      options.password_file ? options.password_file : FindCredential(kStatusPasswordCredential);
  if (!file) return std::nullopt;
  RK_ASSIGN_OR_RETURN(const std::string password, ReadPrivate(*file));
  absl::StatusOr<Login> login = Login::With(password);
  RK_RETURN_IF_ERROR(Within(file->string(), login.status()));
  return *std::move(login);
}

absl::StatusOr<std::vector<Subnet>> ProxiesOf(const Options& options) {
  std::vector<Subnet> proxies;
  for (const std::string& text : options.proxies) {
    const absl::StatusOr<Subnet> proxy = Subnet::Parse(text);
    RK_RETURN_IF_ERROR(Within("--proxy", proxy.status()));
    proxies.push_back(*proxy);
  }
  return proxies;
}

absl::Status Serve(const Options& options) {
  constexpr size_t kBytesPerRead = size_t{64} << 10;
  RK_ASSIGN_OR_RETURN(std::optional<Login> login, LoginOf(options));
  RK_ASSIGN_OR_RETURN(const std::vector<Subnet> proxies, ProxiesOf(options));
  CatchStopSignals();
  const auto archive = Archive::Open(options.database, options.retention);
  RK_RETURN_IF_ERROR(Explain(options.database, archive.status()));
  absl::Status damage;
  (*archive)->on_damage = [&](const absl::Status& status) {
    damage.Update(status);
    RequestStop();
  };
  net::Loop loop;
  Hub hub(loop, **archive);
  std::vector<std::string> names = options.http_names;
  names.push_back(options.http);
  Site site(**archive, hub, std::move(names), login ? &*login : nullptr);
  const net::Listening bridge = net::ListenTcp(
      loop, options.bridge, [&](const net::Caller& caller) { return hub.Greet(caller); },
      kBytesPerRead);
  RK_RETURN_IF_ERROR(Within("--bridge", bridge.status()));
  const net::Listening http = net::ListenForRequests(
      loop, options.http, [&](const net::WebRequest& request) { return site.Answer(request); },
      proxies);
  RK_RETURN_IF_ERROR(Within("--http", http.status()));
  if (!(*bridge)->is_loopback) {
    Log(Severity::kWarning, "anyone who reaches {} can pose as the realm", (*bridge)->address);
  }
  if (!(*http)->is_loopback) {
    Log(Severity::kWarning, "{} has {}", (*http)->address,
        login ? "no TLS, so the password crosses the network unencrypted"
              : "no login, so anyone who reaches it reads all; see --password-file");
  }

  RK_ASSIGN_OR_RETURN(std::thread thread, StartThread("sidecar", [&] {
                        UseOnlySpareCores();
                        loop.Run();
                      }));
  AnnounceReady(fmt::format("bridge on {}, status page at http://{}{}", (*bridge)->address,
                            (*http)->address, login ? " (with a login)" : ""));
  while (!WaitForStopRequest(std::chrono::minutes(1))) loop.Post([&] { hub.Commit(); });
  loop.Post([&] { loop.Stop(); });
  thread.join();
  hub.Commit();
  return Explain(options.database, damage.ok() ? hub.storage() : damage);
}

// An argument would show in the list of processes.
absl::StatusOr<std::string> BridgeSecret(const std::string& file) {
  if (!file.empty()) return ReadPrivate(file);
  if (const char* const secret = std::getenv("REALM_BRIDGE_SECRET")) return secret;
  if (const auto credential = FindCredential(kBridgeSecretCredential)) {
    return ReadPrivate(*credential);
  }
  return Invalid("give --secret-file, or set REALM_BRIDGE_SECRET to bridge.secret of realm.toml");
}

absl::Status SendAndPrint(const std::string& address, const std::string& secret_file,
                          const std::string& name, const std::string& arguments) {
  RK_ASSIGN_OR_RETURN(const std::string secret, BridgeSecret(secret_file));
  RK_ASSIGN_OR_RETURN(const std::string result, Send(address, secret, name, arguments));
  fmt::print("{}\n", result);
  return absl::OkStatus();
}

int Main(int argc, char** argv) {
  CLI::App app("Keeps what a realm's bridge sends, and serves it as JSON and as a status page.",
               "realm-sidecar");
  Options options;
  app.option_defaults()->always_capture_default();
  app.add_option("--bridge", options.bridge, "Where the realm connects: its bridge.connect");
  app.add_option("--http", options.http, "Where the page and /api/ are served");
  app.add_option("--http-name", options.http_names,
                 "Another host name that leads there; may be repeated")
      ->allow_extra_args(false)
      ->default_str("");
  app.add_option_function<std::string>(
         "--password-file", [&](const std::string& file) { options.password_file = file; },
         "The page and /api/ ask for the password in this file")
      ->type_name("FILE");
  app.add_option("--proxy", options.proxies,
                 "An address or range whose X-Forwarded-For is believed; may be repeated")
      ->allow_extra_args(false)
      ->default_str("");
  app.add_option("--database", options.database, "Its SQLite file");
  app.add_option("--keep-days", options.retention.days, "How long events are kept")
      ->check(CLI::Range(1, 36'500));
  app.add_option("--keep-events", options.retention.events, "And how many at most")
      ->check(CLI::Range(1, 1'000'000'000));
  app.set_version_flag("--version", std::string(Version()));
  app.footer(
      "Examples:\n  realm-sidecar --database my-world.db\n"
      "  realm-sidecar send --secret-file my-world/bridge.secret announce '{\"text\": \"Back in "
      "five\"}'");

  std::string secret_file, name, arguments = "{}";
  CLI::App& send = *app.add_subcommand("send", "Give the realm a command, by a running sidecar");
  send.fallthrough();
  send.add_option("--secret-file", secret_file,
                  "The realm's bridge.secret_file; else $REALM_BRIDGE_SECRET has the secret")
      ->type_name("FILE");
  send.add_option("NAME", name, "announce, kick, or one that a script defines")->required();
  send.add_option("ARGS", arguments, "A JSON object");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  const absl::Status status =
      send.parsed() ? SendAndPrint(options.bridge, secret_file, name, arguments) : Serve(options);
  FlushLog();
  if (!status.ok()) fmt::print(stderr, "realm-sidecar: {}\n", MessageOf(status));
  return status.ok() ? 0 : 1;
}

}  // namespace
}  // namespace realmkeep::sidecar

int main(int argc, char** argv) { return realmkeep::sidecar::Main(argc, argv); }
