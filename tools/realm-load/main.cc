#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <functional>
#include <vector>

#include "base/log.h"
#include "base/status.h"
#include "base/version.h"
#include "tools/realm-load/cluster/trials.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

void AddCount(CLI::App& app, const char* name, int& value, int least, int most, const char* help) {
  app.add_option(name, value, help)->check(CLI::Range(least, most))->capture_default_str();
}

void AddSeconds(CLI::App& app, double& seconds) {
  app.add_option("--seconds", seconds, "How long to run")
      ->check(CLI::Range(0.01, 86'400.0))
      ->capture_default_str();
}

void AddDaemonOptions(CLI::App& app, PlayersOptions& options) {
  AddCount(app, "--protocol", options.protocol, 1, 2, "The newest version that the bots offer");
  app.add_option("--daemon", options.daemon, "Another realmd to run, such as an earlier release")
      ->check(CLI::ExistingFile);
}

void AddThreading(CLI::App& app, std::string& threading) {
  app.add_option("--threading", threading, "How dungeons get threads")
      ->check(CLI::IsMember({"dedicated", "pooled"}))
      ->capture_default_str();
}

// Returns what runs the trial that was named, or else all of them.
std::function<absl::Status(Report&)> AddTrials(CLI::App& app, ClusterOptions& options) {
  app.require_subcommand(0, 1);
  app.footer(
      "With no trial named, it runs all but `world`, at their default sizes.\n"
      "Example:\n  realm-load cluster faults --rounds 200");

  CLI::App& faults =
      *app.add_subcommand("faults", "Kills, freezes and cuts off nodes, and audits the realm");
  AddCount(faults, "--rounds", options.faults.rounds, 1, 1'000'000, "How many faults");
  AddCount(faults, "--travellers", options.faults.travellers, 1, 10'000, "Trees of 11 objects");
  AddCount(faults, "--bots", options.faults.bots, 1, 2000, "Players");

  CLI::App& database =
      *app.add_subcommand("database", "Kills the primary of a PostgreSQL under Patroni");
  AddCount(database, "--failovers", options.database.failovers, 1, 10'000, "How many times");

  CLI::App& migrate = *app.add_subcommand("migrate", "Moves a large dungeon to and fro under bots");
  AddCount(migrate, "--objects", options.migrate.objects, 100, 1'000'000, "In the dungeon");
  AddCount(migrate, "--bots", options.migrate.bots, 1, 2000, "How many play there");
  AddCount(migrate, "--moves", options.migrate.moves, 1, 10'000, "How many times");

  CLI::App& rolling = *app.add_subcommand("rolling", "Restarts each node in turn under bots");
  AddCount(rolling, "--bots", options.rolling.bots, 1, 20'000, "How many");

  CLI::App& transfer = *app.add_subcommand(
      "transfer", "Travellers between nodes, and what they and players cost the database");
  AddCount(transfer, "--travellers", options.transfer.travellers, 1, 100'000, "At full load");
  AddCount(transfer, "--bots", options.transfer.bots, 1, 20'000, "Players");
  AddSeconds(transfer, options.transfer.seconds);

  CLI::App& wander =
      *app.add_subcommand("wander", "8 busy dungeons on two nodes with a core each, against one");
  AddCount(wander, "--side", options.wander.side, 4, 1024, "Cells along each side");
  AddCount(wander, "--wanderers", options.wander.wanderers, 1, 500'000, "In each dungeon");
  AddCount(wander, "--pairs", options.wander.pairs, 1, 1000, "Pairs of spells");
  AddSeconds(wander, options.wander.seconds);

  app.add_subcommand("world", "Boots a copy of a world on three nodes, and kills one")
      ->add_option("DIR", options.world, "The folder with realm.toml")
      ->required();

  return [&](Report& report) {
    const std::vector<CLI::App*> named = app.get_subcommands();
    return RunClusterTrials(named.empty() ? "" : named.front()->get_name(), options, report);
  };
}

int Main(int argc, char** argv) {
  CLI::App app("Load tests and fault trials for Realmkeep. Each stops by itself.", "realm-load");
  app.set_version_flag("--version", std::string(Version()));
  app.require_subcommand(1)->fallthrough();
  bool json = false;
  app.add_flag("--json", json, "Print the figures as one JSON object");
  app.footer(
      "Examples:\n  realm-load wander --side 256 --wanderers 10000 --rounds 100\n"
      "  realm-load players --bots 1000 --deaf 200\n  realm-load throng --bots 300\n"
      "  realm-load soak --seconds 60 --threading pooled --json");

  Report report;
  std::function<absl::Status()> chosen;
  const auto add = [&](const char* name, const char* help,
                       std::function<absl::Status()> run) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&chosen, run = std::move(run)] {
      chosen = run;
    });
  };

  WanderOptions wander;
  CLI::App& wander_app =
      add("wander", "Moves with event chains", [&] { return Wander(wander, report); });
  AddCount(wander_app, "--side", wander.side, 1, 4096, "Cells along each side");
  AddCount(wander_app, "--wanderers", wander.wanderers, 1, 4'000'000, "Objects that move");
  AddCount(wander_app, "--rounds", wander.rounds, 1, 1'000'000, "Steps that each one tries");
  AddCount(wander_app, "--dungeons", wander.dungeons, 1, 256, "Copies, each on its own thread");
  wander_app.add_flag("--lua", wander.lua, "Write both handlers in Lua");

  HopOptions hop;
  CLI::App& hop_app =
      add("hop", "Small Tasks between 64 pooled dungeons", [&] { return Hop(hop, report); });
  AddCount(hop_app, "--hops", hop.hops, 1, 10'000'000, "Hops of each of 1,000 Tasks");
  AddCount(hop_app, "--workers", hop.workers, 1, 256, "Threads in the pool");

  add("transfer", "Travellers with the journal on, beside the bare round trip",
      [&] { return Transfer(report); });

  add("store", "One entry of a store of 100,000, beside one of 1,000",
      [&] { return Stores(report); });

  SoakOptions soak;
  CLI::App& soak_app =
      add("soak", "Travellers with nested inventories; fails if an id is lost or doubled",
          [&] { return Soak(soak, report); });
  AddCount(soak_app, "--dungeons", soak.dungeons, 2, 10'000, "Dungeons to travel among");
  AddCount(soak_app, "--travellers", soak.travellers, 1, 100'000, "Trees of 11 objects");
  AddSeconds(soak_app, soak.seconds);
  AddThreading(soak_app, soak.threading);

  WorldOptions world;
  CLI::App& world_app = add("world", "Boots and runs a copy of a world, and says what it costs",
                            [&] { return RunWorld(world, report); });
  world_app.add_option("DIR", world.directory, "The folder with realm.toml")->required();
  AddSeconds(world_app, world.seconds);
  AddThreading(world_app, world.threading);
  AddCount(world_app, "--rewrite", world.rewrite, 0, 1'000'000'000,
           "Also measure lateness while this many objects are changed, saved and compacted");

  PlayersOptions players;
  CLI::App& players_app =
      add("players", "Bots that log in to a real realmd on this machine, and play",
          [&] { return Players(players, report); });
  AddCount(players_app, "--bots", players.bots, 1, 20'000, "How many");
  AddCount(players_app, "--rate", players.rate, 1, 10, "Commands a second, from each");
  AddSeconds(players_app, players.seconds);
  AddCount(players_app, "--deaf", players.deaf, 0, 20'000, "Then have this many stop reading");
  players_app.add_flag("--udp", players.udp, "Play over UDP, and not WebSocket");
  players_app.add_flag("--recorder", players.recorder, "Turn the flight recorder on");
  AddDaemonOptions(players_app, players);

  PlayersOptions throng{.bots = 300};
  CLI::App& throng_app = add("throng", "Bots in sight of each other, which walk and then talk",
                             [&] { return Throng(throng, report); });
  AddCount(throng_app, "--bots", throng.bots, 1, kMostInThrong, "How many");
  AddSeconds(throng_app, throng.seconds);
  AddDaemonOptions(throng_app, throng);

  BridgeOptions bridge;
  CLI::App& bridge_app =
      add("bridge", "A busy realmd with a sidecar in trouble, beside one with no bridge",
          [&] { return Bridge(bridge, report); });
  bridge_app
      .add_option("--sidecar", bridge.sidecar,
                  "What befalls it; with unused, the control, neither has a bridge")
      ->check(CLI::IsMember({"all", "unused", "absent", "wedged", "killed"}))
      ->capture_default_str();
  AddCount(bridge_app, "--pairs", bridge.pairs, 1, 1000, "Pairs of runs");
  AddSeconds(bridge_app, bridge.seconds);
  bridge_app.footer("Example:\n  realm-load bridge --sidecar wedged --pairs 15");

  SimulateOptions simulate;
  CLI::App& simulate_app =
      add("simulate", "Seeded runs with faults and crashes, on a virtual clock",
          [&] { return Simulate(simulate, report); });
  simulate_app.add_option("--seeds", simulate.seeds, "How many seeds to run")
      ->check(CLI::Range(1, 100'000'000));
  simulate_app.add_flag("--cluster", simulate.cluster, "Several nodes, in place of one machine");
  simulate_app.add_flag("--links", simulate.links, "Linked realms, in place of one")
      ->excludes("--cluster");
  simulate_app.add_option("--seed", simulate.seed, "The first seed; alone, it replays that one")
      ->check(CLI::NonNegativeNumber);

  CrashOptions crash;
  CLI::App& crash_app = add("crash", "Kills a real realmd at random moments, and audits its world",
                            [&] { return Crash(crash, report); });
  AddCount(crash_app, "--kills", crash.kills, 1, 1'000'000, "How many times");
  crash_app.add_option("--threading", crash.threading, "How dungeons get threads")
      ->check(CLI::IsMember({"both", "dedicated", "pooled"}))
      ->capture_default_str();

  LinkOptions link;
  CLI::App& link_app = add("link", "Kills either of two linked realms, and audits them together",
                           [&] { return KillLinked(link, report); });
  AddCount(link_app, "--kills", link.kills, 1, 1000, "How many times");

  CrossOptions cross;
  CLI::App& cross_app = add("cross", "Travellers over a link, beside those between two dungeons",
                            [&] { return Cross(cross, report); });
  AddCount(cross_app, "--travellers", cross.travellers, 2, 1000, "Trees of 11 objects");
  AddCount(cross_app, "--pairs", cross.pairs, 1, 1000, "Pairs of spells");
  AddSeconds(cross_app, cross.seconds);

  ClusterOptions cluster;
  std::function<absl::Status(Report&)> run_trials;
  run_trials = AddTrials(add("cluster", "Trials of real nodes, on a PostgreSQL of their own",
                             [&] { return run_trials(report); }),
                         cluster);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  const absl::Status status = chosen();
  FlushLog();
  if (!status.ok()) {
    fmt::print(stderr, "realm-load: {}\n", MessageOf(status));
    return 1;
  }
  fmt::print("{}", json ? report.ToJson() + "\n" : report.ToText());
  return 0;
}

}  // namespace
}  // namespace realmkeep::load

int main(int argc, char** argv) { return realmkeep::load::Main(argc, argv); }
