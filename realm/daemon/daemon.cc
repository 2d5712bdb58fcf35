#include "realm/daemon/daemon.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <clocale>
#include <cstdlib>
#include <future>
#include <thread>
#include <utility>

#include "base/log.h"
#include "base/version.h"
#include "realm/admin/calls.h"
#include "realm/admin/server.h"
#include "realm/bridge/bridge.h"
#include "realm/console/terminal.h"
#include "realm/daemon/auto_reload.h"
#include "realm/daemon/join_cluster.h"
#include "realm/daemon/node_life.h"
#include "realm/daemon/open_world.h"
#include "realm/daemon/readiness.h"
#include "realm/daemon/stop_signal.h"
#include "realm/daemon/usable_memory.h"
#include "realm/daemon/watchdog.h"
#include "realm/gateway/gateway.h"
#include "realm/replay/command.h"
#include "realm/world/secret.h"
#include "realm/world/world.h"
#include "task/thread.h"

namespace realmkeep {
namespace {

absl::Status Check(const std::string& directory, const PropertyRegistry& properties) {
  RK_ASSIGN_OR_RETURN(const World world, CheckWorld(directory, properties));
  PrintDiagnostics(world.diagnostics);
  if (world.has_errors()) return Invalid("the world's files have mistakes");
  fmt::print("{} dungeons, {} objects, no mistakes\n", world.plans.size(), world.objects);
  return absl::OkStatus();
}

AdminServer::Options AdminOptions(const std::string& directory, const OpenedWorld& world,
                                  const char* threading, const Gateway::Addresses& addresses,
                                  std::shared_future<void> left) {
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
          flush_traces,
          [left = std::move(left)] { left.wait(); }};
}

// Empty if there is none.
absl::StatusOr<std::string> BridgeSecretOf(const std::filesystem::path& directory,
                                           const Settings& settings) {
  if (!settings.bridge_secret.empty()) return settings.bridge_secret;
  if (!settings.bridge_secret_file.empty()) {
    return ReadSecret(directory / settings.bridge_secret_file);
  }
  const std::optional<std::filesystem::path> credential = FindCredential(kBridgeSecretCredential);
  return credential ? ReadSecret(*credential) : std::string();
}

// Whatever is stuck would hang the destructors too. What is saved is a whole world.
[[noreturn]] void GiveUp(const RealmCore& realm, std::string_view consequence) {
  for (const std::string& problem : realm.Problems()) Log(Severity::kError, "{}", problem);
  Log(Severity::kError, "gave up waiting: {}", consequence);
  FlushLog();
  std::_Exit(1);
}

// A gateway that is stuck must not keep the dungeons from being saved.
void CloseAndSave(RealmCore& realm, Gateway* gateway, Bridge* bridge) {
  constexpr Milliseconds kPatience{limits::kStuckTurnMs};
  std::promise<void> closing;
  const std::future<void> closed = closing.get_future();
  const auto close = [&] {
    if (gateway != nullptr) gateway->Close();
    closing.set_value();
  };
  absl::StatusOr<std::thread> closer = StartThread("closer", close);
  if (!closer.ok()) close();
  closed.wait_for(kPatience);
  if (bridge != nullptr) bridge->Leave();

  Log(Severity::kInfo, "saving");
  if (!Await([&](Realm::Done done) { realm.Shutdown(std::move(done)); }).ok()) {
    GiveUp(realm, "the latest changes are not saved");
  }
  Log(Severity::kInfo, "saved");
  if (closed.wait_for(kPatience) != std::future_status::ready) {
    GiveUp(realm, "the gateway has not closed");
  }
  if (closer.ok()) closer->join();
}

absl::StatusOr<std::unique_ptr<Bridge>> StartBridge(RealmCore& realm, const std::string& directory,
                                                    const Settings& settings) {
  RK_ASSIGN_OR_RETURN(std::string secret, BridgeSecretOf(directory, settings));
  return Bridge::Start(realm, {settings.bridge_connect, std::move(secret), settings.name});
}

absl::StatusOr<OpenedWorld> Open(const std::string& directory, const PropertyRegistry& properties,
                                 const NodeOptions& node) {
  const World own = ReadSettingsAlone(directory);
  if (own.settings.cluster || !node.name.empty()) {
    return JoinCluster(directory, properties, own, node);
  }
  return OpenWorld(directory, properties, node.threading);
}

absl::Status Serve(const std::string& directory, const NodeOptions& node, bool watch,
                   const DaemonOptions& options) {
  FitAllocatorToAddressLimit();
  CatchStopSignals();
  std::unique_ptr<FolderWatch> folders;
  if (watch) {
    RK_ASSIGN_OR_RETURN(folders, FolderWatch::Open(directory));
  }
  RK_ASSIGN_OR_RETURN(const OpenedWorld world, Open(directory, options.properties, node));
  RealmCore& realm = *world.realm;
  Cluster* const cluster = realm.state.cluster;

  const char* mode =
      world.settings.threading == Settings::Threading::kPooled ? "pooled" : "dedicated";
  const auto gateway = Gateway::Start(realm, world.settings, directory);
  std::promise<void> left;
  absl::StatusOr<std::unique_ptr<AdminServer>> server;
  if (gateway.ok()) {
    server = AdminServer::Start(
        realm, AdminOptions(directory, world, mode, (*gateway)->addresses(), left.get_future()));
  }

  absl::Status status = gateway.ok() ? server.status() : gateway.status();
  absl::StatusOr<std::unique_ptr<Bridge>> bridge = nullptr;
  if (status.ok() && realm.node.telemetry.reports_events) {
    bridge = StartBridge(realm, directory, world.settings);
    status = bridge.status();
  }
  Watchdog watchdog(realm);
  if (status.ok() && cluster != nullptr) status = AwaitServing(*cluster, watchdog);
  std::unique_ptr<AutoReload> auto_reload;
  if (status.ok() && watch) {
    auto started = AutoReload::Start(realm, directory, std::move(folders));
    status = started.status();
    if (status.ok()) auto_reload = *std::move(started);
  }

  if (status.ok()) {
    if (options.on_ready) options.on_ready(realm);
    // A node has yet to hear how many objects the others have.
    const std::string rest = cluster != nullptr
                                 ? fmt::format(", {}, as the node {}", mode, cluster->self().name())
                                 : fmt::format(" and {} objects, {}", realm.CountObjects(), mode);
    AnnounceReady(fmt::format("{}, with {} dungeons{}", world.settings.name,
                              realm.DungeonNames().size(), rest));
    while (!WaitForStopRequest(watchdog.period())) watchdog.Look();
    auto_reload.reset();
    if (options.on_shutdown) options.on_shutdown(realm);
  }

  if (cluster != nullptr) HandOver(*cluster, watchdog);
  CloseAndSave(realm, gateway.ok() ? gateway->get() : nullptr,
               bridge.ok() ? bridge->get() : nullptr);
  left.set_value();
  return status;
}

// `argv` begins with "--replay", which stands where the program's name would.
int RunReplay(int argc, char** argv, const PropertyRegistry& properties) {
  CLI::App app("Does as `realmctl replay`, with this program's properties.", "--replay");
  replay::Options options{.world = "."};
  replay::AddOptions(app, options);
  app.add_option("-w,--world", options.world, "For --edited; default: the current folder")
      ->type_name("DIR");
  app.add_flag("--json", options.json, "Answer with one JSON value");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  // Only this locale knows how wide a world's text is.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  const absl::Status status = replay::Run(options, properties);
  if (!status.ok()) console::NoteLines(MessageOf(status));
  return status.ok() ? 0 : 1;
}

}  // namespace

int RunDaemon(int argc, char** argv, const DaemonOptions& options) {
  if (argc > 1 && std::string_view(argv[1]) == "--replay")
    return RunReplay(argc - 1, argv + 1, options.properties);
  CLI::App app("Runs a Realmkeep world until SIGTERM or SIGINT, and then saves it.");
  std::string directory;
  std::string threading;
  std::string node_name;
  bool check = false;
  bool watch = false;
  app.add_option("DIR", directory, "The world directory: the folder with realm.toml")->required();
  app.add_option("--threading", threading, "Overrides the setting in realm.toml")
      ->check(CLI::IsMember({"dedicated", "pooled"}));
  app.add_option("--node", node_name,
                 "Run as this node of a cluster; default, with a [cluster]: the host's name")
      ->type_name("NAME")
      ->check([](const std::string& name) { return std::string(MessageOf(CheckNodeName(name))); });
  app.add_flag("--check", check, "Only check the world's files, with this program's properties");
  app.add_flag("--watch", watch,
               "Reload scripts, prototypes, interactions and messages whenever one is saved");
  app.set_version_flag("--version", std::string(Version()));
  app.footer(
      "Example:\n  realmctl init my-world\n  realmd my-world\n"
      "  realmctl -w my-world map town --watch    # in another terminal\n"
      "With --replay FILE as its first option, it replays a recording instead.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  const NodeOptions node{node_name, ThreadingNamed(threading), MakeNodeEnder(argc, argv)};
  absl::Status status =
      check ? Check(directory, options.properties) : Serve(directory, node, watch, options);
  // A node was told to stop before it served.
  if (absl::IsCancelled(status) && IsStopRequested()) status = absl::OkStatus();
  if (!status.ok()) Log(Severity::kError, "{}", MessageOf(status));
  FlushLog();
  return status.ok() ? 0 : 1;
}

}  // namespace realmkeep
