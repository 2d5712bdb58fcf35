#include "realm/daemon/daemon.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdlib>

#include "base/log.h"
#include "base/version.h"
#include "realm/admin/calls.h"
#include "realm/admin/server.h"
#include "realm/bridge/bridge.h"
#include "realm/daemon/auto_reload.h"
#include "realm/daemon/open_world.h"
#include "realm/daemon/readiness.h"
#include "realm/daemon/stop_signal.h"
#include "realm/daemon/watchdog.h"
#include "realm/gateway/gateway.h"
#include "realm/world/world.h"

namespace realmkeep {
namespace {

using Threading = Settings::Threading;

absl::Status Check(const std::string& directory, const PropertyRegistry& properties) {
  RK_ASSIGN_OR_RETURN(const World world, CheckWorld(directory, properties));
  PrintDiagnostics(world.diagnostics);
  if (world.has_errors()) return Invalid("the world's files have mistakes");
  fmt::print("{} dungeons, {} objects, no mistakes\n", world.plans.size(), world.objects);
  return absl::OkStatus();
}

AdminServer::Options AdminOptions(const std::string& directory, const OpenedWorld& world,
                                  const char* threading, const Gateway::Addresses& addresses) {
  const auto flush_traces = [traces = world.traces.get()] {
    return traces != nullptr ? traces->Flush() : absl::OkStatus();
  };
  return {directory,
          world.settings.name,
          std::string(Version()),
          threading,
          addresses.http,
          addresses.telnet,
          addresses.udp,
          addresses.metrics,
          addresses.telnet_tls,
          world.settings.bridge_connect,
          RequestStop,
          flush_traces};
}

absl::Status Serve(const std::string& directory, std::optional<Threading> threading, bool watch,
                   const DaemonOptions& options) {
  CatchStopSignals();
  std::unique_ptr<FolderWatch> folders;
  if (watch) {
    RK_ASSIGN_OR_RETURN(folders, FolderWatch::Open(directory));
  }
  RK_ASSIGN_OR_RETURN(const OpenedWorld world, OpenWorld(directory, options.properties, threading));
  RealmCore& realm = *world.realm;

  const char* mode = world.settings.threading == Threading::kPooled ? "pooled" : "dedicated";
  const auto gateway = Gateway::Start(realm, world.settings, directory);
  absl::StatusOr<std::unique_ptr<AdminServer>> server;
  if (gateway.ok()) {
    server =
        AdminServer::Start(realm, AdminOptions(directory, world, mode, (*gateway)->addresses()));
  }

  absl::Status status = gateway.ok() ? server.status() : gateway.status();
  absl::StatusOr<std::unique_ptr<Bridge>> bridge = nullptr;
  if (status.ok() && realm.node.telemetry.reports_events) {
    const Settings& settings = world.settings;
    bridge = Bridge::Start(realm, {settings.bridge_connect, settings.bridge_secret, settings.name});
    status = bridge.status();
  }
  std::unique_ptr<AutoReload> auto_reload;
  if (status.ok() && watch) {
    auto started = AutoReload::Start(realm, directory, std::move(folders));
    status = started.status();
    if (status.ok()) auto_reload = *std::move(started);
  }

  if (status.ok()) {
    if (options.on_ready) options.on_ready(realm);
    AnnounceReady(fmt::format("{}, with {} dungeons and {} objects, {}", world.settings.name,
                              realm.DungeonNames().size(), realm.node.telemetry.objects.load(),
                              mode));
    for (Watchdog watchdog(realm); !WaitForStopRequest(Watchdog::kPeriod);) watchdog.Look();
    auto_reload.reset();
    if (options.on_shutdown) options.on_shutdown(realm);
  }

  if (gateway.ok()) (*gateway)->Close();
  Log(Severity::kInfo, "saving");
  if (!Await([&](Realm::Done done) { realm.Shutdown(std::move(done)); }).ok()) {
    // Whatever is stuck would hang the destructors too. What is saved is a whole world.
    for (const std::string& problem : realm.Problems()) Log(Severity::kError, "{}", problem);
    Log(Severity::kError, "gave up waiting: the latest changes are not saved");
    FlushLog();
    std::_Exit(1);
  }
  Log(Severity::kInfo, "saved");
  return status;
}

}  // namespace

int RunDaemon(int argc, char** argv, const DaemonOptions& options) {
  CLI::App app("Runs a Realmkeep world until SIGTERM or SIGINT, and then saves it.");
  std::string directory;
  std::string threading;
  bool check = false;
  bool watch = false;
  app.add_option("DIR", directory, "The world directory: the folder with realm.toml")->required();
  app.add_option("--threading", threading, "Overrides the setting in realm.toml")
      ->check(CLI::IsMember({"dedicated", "pooled"}));
  app.add_flag("--check", check, "Only check the world's files, with this program's properties");
  app.add_flag("--watch", watch,
               "Reload scripts, prototypes, interactions and messages whenever one is saved");
  app.set_version_flag("--version", std::string(Version()));
  app.footer(
      "Example:\n  realmctl init my-world\n  realmd my-world\n"
      "  realmctl -w my-world map town --watch    # in another terminal");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  const absl::Status status = check ? Check(directory, options.properties)
                                    : Serve(directory, ThreadingNamed(threading), watch, options);
  if (!status.ok()) Log(Severity::kError, "{}", MessageOf(status));
  FlushLog();
  return status.ok() ? 0 : 1;
}

}  // namespace realmkeep
