// realmctl's command line: which verbs there are, what each takes, and the exit codes.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <sstream>

#include "base/status.h"
#include "base/text.h"
#include "base/version.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {
namespace {

enum ExitCode { kDone = 0, kFailed = 1, kWrongUsage = 2 };

using Verb = absl::Status (*)(const Arguments&);

// Declares what one verb takes. A name with dashes is an option, and any other is required.
class Syntax {
 public:
  explicit Syntax(CLI::App& app) : app_(app) {}

  Syntax& Takes(const std::string& name, auto& target, auto parse, const std::string& help) {
    Add(name, target, parse, help)->required();
    return *this;
  }

  Syntax& MayTake(const std::string& name, auto& target, auto parse, const std::string& help,
                  const std::string& value_name = "") {
    Add(name, target, parse, help)->type_name(value_name);
    return *this;
  }

  Syntax& TakesSome(const std::string& name, std::vector<std::string>& target,
                    const std::string& help) {
    app_.add_option(name, target, help)->required()->type_name("");
    return *this;
  }

  Syntax& Flag(const std::string& name, bool& target, const std::string& help) {
    app_.add_flag_callback(name, [&target] { target = true; }, help);
    return *this;
  }

  CLI::App& app() const { return app_; }

 private:
  CLI::Option* Add(const std::string& name, auto& target, auto parse, const std::string& help) {
    const auto store = [name, &target, parse](const std::string& text) {
      auto value = parse(text);
      if (!value.ok()) throw CLI::ValidationError(name, std::string(MessageOf(value.status())));
      target = *std::move(value);
    };
    return app_.add_option_function<std::string>(name, store, help)->type_name("");
  }

  CLI::App& app_;
};

class CommandLine {
 public:
  CommandLine() {
    const char* world = std::getenv("REALM_WORLD");
    arguments_.world = world != nullptr && *world != '\0' ? world : ".";
    app_.require_subcommand(1);
    app_.set_version_flag("--version", std::string(Version()));
    app_.get_formatter()->label("SUBCOMMAND", "VERB");
    app_.get_formatter()->column_width(24);
    app_.footer(
        "`realmctl VERB --help` has examples.\n"
        "Exit codes: 0 done, 1 refused or failed, 2 wrong usage.");
    AddCommonOptions(app_);
    AddFileVerbs();
    AddRealmVerbs();
    AddDungeonVerbs();
    AddDebugVerbs();
    AddNodeVerbs();
    AddLinkVerbs();
    AddObjectVerbs();
    AddAccountVerbs();
    AddModerationVerbs();
    AddStateVerbs();
  }

  ExitCode Run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text);
      Print(text.str());
      return kDone;
    } catch (const CLI::ParseError& error) {
      return Misused(error);
    }
    const absl::Status status = verb_(arguments_);
    std::istringstream message(status.ok() ? "" : fmt::format("realmctl: {}", MessageOf(status)));
    for (std::string line; std::getline(message, line);) Note(line);
    return status.ok() ? kDone : kFailed;
  }

 private:
  Syntax AddCommonOptions(CLI::App& app) {
    return Syntax(app)
        .MayTake("-w,--world", arguments_.world, ParseName,
                 "The world; default: $REALM_WORLD, or else the current folder", "DIR")
        .Flag("--json", arguments_.json, "Answer with one JSON value");
  }

  Syntax Add(const std::string& name, Verb verb, const std::string& summary,
             std::initializer_list<std::string_view> examples) {
    std::string footer = "Examples:";
    for (const std::string_view example : examples) {
      footer += fmt::format("\n  realmctl {}", example);
    }
    CLI::App& app = *app_.add_subcommand(name, summary);
    app.group(group_)->footer(footer)->callback([this, verb] { verb_ = verb; });
    return AddCommonOptions(app);
  }

  void AddFileVerbs() {
    group_ = "The authored files";
    Add("init", Init, "Write a starter world", {"init my-world"})
        .MayTake("DIR", arguments_.path, ParseName, "A new or empty folder; default: the world's");
    Add("check", Check, "List every mistake in the files; needs no daemon",
        {"-w my-world check", "check --json"});
    Add("test", Test, "Run the world's tests/*.lua in a simulated realm; needs no daemon",
        {"-w my-world test", "test door", "test --seed 7"})
        .MayTake("WORDS", arguments_.filter, ParseName,
                 "Only tests with this in their name or their file's")
        .MayTake("--seed", arguments_.seed, ParseCount, "Another run of luck; default: 1", "N");
    Add("messages", ListMessages, "Print every built-in text as TOML; needs no world",
        {"messages > my-world/messages.toml", "messages | grep -i coin"});
  }

  void AddRealmVerbs() {
    group_ = "The running realm";
    Add("status", ShowStatus, "Show health and totals", {"status", "status --json | jq .healthy"});
    Add("top", Top, "Show each dungeon's load, live",
        {"top", "top | head", "top --json | jq '.[0].name'"});
    Add("reload", Reload, "Use the edited scripts, prototypes, interactions and messages",
        {"reload", "check && realmctl reload"});
    Add("save", Save, "Make all that has happened durable now", {"save && realmctl dump"});
    Add("shutdown", Shutdown, "Save, and end the daemon", {"-w my-world shutdown"});
  }

  void AddDungeonVerbs() {
    group_ = "Dungeons";
    const auto named = [this](Syntax syntax) {
      return syntax.Takes("NAME", arguments_.dungeon, ParseName, "The dungeon");
    };
    Add("list", List, "List the dungeons", {"list", "list --json | jq -r '.[].name'"});
    Add("services", ListServices, "List the services, whose dungeons `list` leaves out",
        {"services", "inspect \"$(realmctl services --json | jq -r '.[0].id')\""});
    named(
        Add("map", Map, "Draw a dungeon",
            {"map town --watch", "map caves/deep --z -1", "map town --at 20,5 --color | less -R"}))
        .MayTake("--z", arguments_.z, ParseLevel, "The level; default: 0", "N")
        .MayTake("--at", arguments_.at, ParseCoordinates, "The cell at the top left", "X,Y")
        .Flag("--watch", arguments_.watch, "Keep drawing")
        .Flag("--color", arguments_.color, "Use colour even in a pipe, or with NO_COLOR set");
    named(Add("start", Start, "Load a stopped dungeon, and let it run", {"start caves/deep"}));
    named(Add("stop", Stop, "Halt a dungeon, and free its memory", {"stop caves/deep"}));
    named(Add("create", Create, "Make a dungeon: from its file if it has one, or else empty",
              {"create arena", "create caves/copy --from caves/upper"}))
        .MayTake("--from", arguments_.from, ParseName, "Build it from this dungeon's file", "NAME");
    named(Add("rebuild", Rebuild, "Apply a dungeon's edited file, and keep what play has brought",
              {"rebuild town --dry-run", "rebuild town --json | jq .added"}))
        .Flag("--dry-run", arguments_.dry_run, "Only say what it would do")
        .Flag("--adopt", arguments_.adopt,
              "The file is an export: make nothing that is there already");
    Add("resume", Resume, "Start the timers again that a failed handler has stalled",
        {"resume", "resume town"})
        .MayTake("NAME", arguments_.dungeon, ParseName, "Only in this dungeon");
    named(Add("delete", Delete, "Destroy a stopped dungeon and all in it",
              {"stop arena && realmctl delete arena"}))
        .Flag("--force", arguments_.force, "Even if it holds objects born elsewhere");
  }

  void AddDebugVerbs() {
    group_ = "Finding bugs";
    const auto in_dungeon = [this](Syntax syntax) {
      return syntax.Takes("DUNGEON", arguments_.dungeon, ParseName, "A running dungeon");
    };
    const auto timed = [this](Syntax syntax, const std::string& usual) {
      return syntax.MayTake("--seconds", arguments_.span_ms, ParseSeconds,
                            "For how long; default: " + usual, "N");
    };
    Add("errors", ShowErrors,
        "List the lines of scripts that have failed, with counts and tracebacks",
        {"errors", "errors --json | jq -r '.[0].recording'"});
    in_dungeon(
        Add("eval", Eval, "Run Lua in a dungeon as a handler would, and undo it",
            {"eval town '#realm.instances(\"rat\")'",
             "eval town 'realm.spawn(\"rat\", {20, 8})' --commit", "eval town - < census.lua"}))
        .Takes("LUA", arguments_.code, ParseName, "An expression or a chunk; - for standard input")
        .Flag("--commit", arguments_.commit, "Keep what it does");
    in_dungeon(Add("console", Console, "Type Lua at a dungeon, with history and completion",
                   {"console town"}))
        .Flag("--commit", arguments_.commit, "Keep what each line does");
    timed(Add("profile", ShowProfile, "Measure the costliest handlers and lines of Lua",
              {"profile", "profile town --seconds 30 --json"}),
          "5")
        .MayTake("DUNGEON", arguments_.dungeon, ParseName, "Only this dungeon")
        .Flag("--all", arguments_.all, "List more than the costliest 15");
    Syntax record =
        in_dungeon(Add("record", Record, "Write what a dungeon does to a file, for `replay`",
                       {"record town bug.rec --seconds 30", "record town bug.rec --last"}));
    timed(record.Takes("FILE", arguments_.path, ParseName, "A new file"), "until Ctrl-C")
        .Flag("--last", arguments_.from_flight, "What the flight recorder has of the past, at once")
        .Flag("--force", arguments_.force, "Replace the file if it is there");
    record.app().get_option("--last")->excludes("--seconds");
    const Syntax again =
        Add("replay", ReplayRecording, "Run a recording again; needs no daemon, and no world",
            {"replay bug.rec", "replay bug.rec --until failure --console",
             "replay bug.rec --object \"$id\"", "-w my-world replay bug.rec --edited"});
    replay::AddOptions(again.app(), arguments_.replay);
  }

  void AddNodeVerbs() {
    group_ = "A cluster";
    Add("nodes", ListNodes, "List the nodes, and what each carries",
        {"nodes", "nodes --json | jq -r '.[] | select(.state == \"up\").name'"});
    Add("migrate", Migrate, "Move a running dungeon to another node, with its players",
        {"migrate town north"})
        .Takes("DUNGEON", arguments_.dungeon, ParseName, "The dungeon")
        .Takes("NODE", arguments_.node, ParseName, "A node that is up");
    Add("drain", Drain, "Move all dungeons off a node, and give it none until it restarts",
        {"drain north"})
        .Takes("NODE", arguments_.node, ParseName, "The node");
  }

  void AddLinkVerbs() {
    group_ = "Linked realms";
    const auto named = [this](Syntax syntax) {
      return syntax.Takes("NAME", arguments_.link, ParseName, "The link");
    };
    Add("identity", Identity, "Print the key for a friend's realm.toml; needs no daemon",
        {"-w my-world identity", "identity --json | jq -r .key"});
    Add("links", ListLinks, "List the links, and why any is not open",
        {"links", "links --json | jq -r '.[] | select(.state != \"open\").reason'"});
    named(Add("replay-link", ReplayLink, "After a restore, apply the crossings that were forgotten",
              {"replay-link isles"}));
    named(Add("close-link", CloseLink, "Let nobody set out, and send all visitors home",
              {"close-link isles"}));
    named(Add("open-link", OpenLink, "Open a link that was closed", {"open-link isles"}));
    named(Add("write-off-link", WriteOffLink, "Give up on a realm that is gone; may double things",
              {"write-off-link isles", "write-off-link isles --force"}))
        .Flag("--force", arguments_.force, "Do it; without this it only says what it would cost");
    Add("send-home", SendHome, "Send a guest home, or call one of your players back",
        {"send-home ann@isles", "send-home bob"})
        .Takes("NAME", arguments_.account, ParseName, "The account");
  }

  void AddObjectVerbs() {
    group_ = "Objects";
    const auto identified = [this](Syntax syntax) {
      return syntax.Takes("ID", arguments_.id, ParseId, "The object's id");
    };
    const std::string place = "DUNGEON:X,Y,Z (z is optional), or the id of an object to go inside";
    Add("spawn", Spawn, "Make objects from a prototype, and print their ids",
        {"spawn rat town:20,8", "spawn coin \"$chest\" --count 50"})
        .Takes("PROTOTYPE", arguments_.prototype, ParseName, "What to make")
        .Takes("PLACE", arguments_.place, ParsePlace, place)
        .MayTake("--count", arguments_.count, ParseCount, "How many; default: 1", "N");
    identified(Add("move", Move, "Move an object and its contents, if no property objects",
                   {"move \"$id\" caves/deep:8,4,-1", "move \"$id\" \"$chest\""}))
        .Takes("PLACE", arguments_.place, ParsePlace, place);
    identified(Add("remove", Remove, "Destroy an object and its contents", {"remove \"$id\""}));
    identified(Add("set", Set, "Change an object's properties: all of the changes, or none",
                   {"set \"$id\" 'Name.text=old sword' Graphic.color=gold",
                    "set \"$id\" 'Wander={every_ms=200}' Obstacle=false"}))
        .TakesSome("CHANGE", arguments_.assignments,
                   "Property.field=VALUE, Property={...} or Property=false");
    identified(Add("inspect", Inspect, "Show an object's fields, timers and contents",
                   {"inspect \"$id\"", "inspect \"$id\" --json | jq .properties"}));
    identified(Add("locate", Locate, "Show where an object is", {"locate \"$id\""}));
    identified(Add("interact", Interact, "Have an object start an interaction",
                   {"interact \"$hero\" primary \"$goblin\" --hold 900",
                    "interact \"$hero\" use \"$lever\""}))
        .Takes("INTERACTION", arguments_.interaction, ParseName,
               "Its name; or primary, secondary or use")
        .MayTake("TARGET", arguments_.target, ParseId, "An object in the same dungeon")
        .MayTake("--hold", arguments_.hold_ms, ParseCount, "Hold the input for so long", "MS");
    Add("parcels", ListParcels, "List the parcels that wait, and why",
        {"parcels", "parcels --json | jq '.[] | select(.state == \"unclaimed\")'"});
    identified(Add("release", Release, "Send a parcel that waits elsewhere, or back to its sender",
                   {"release \"$id\"", "release \"$id\" town:20,8"}))
        .MayTake("PLACE", arguments_.place, ParsePlace, place);
    identified(Add("trace", Trace, "Show where an object has been, who held it and what removed it",
                   {"trace \"$sword\"", "trace \"$sword\" --json | jq '.entries[-1]'"}));
  }

  void AddAccountVerbs() {
    group_ = "Accounts";
    const auto named = [this](Syntax syntax) {
      return syntax.Takes("NAME", arguments_.account, ParseName, "The account");
    };
    Add("accounts", ListAccounts, "List the accounts, and who is playing where",
        {"accounts", "accounts --json | jq -r '.[] | select(.playing).name'"});
    named(Add("kick", Kick, "End a player's connection", {"kick ann"}));
    named(Add("role", SetRole, "Say what a player may do", {"role ann builder"}))
        .Takes("ROLE", arguments_.role, ParseName, "player, builder or admin");
    named(Add("password", ResetPassword, "Give an account a new password, and print it",
              {"password ann", "password ann --stdin < secret.txt"}))
        .Flag("--stdin", arguments_.from_input, "Read it from standard input, and do not print it");
    named(Add("revoke", Revoke, "Log an account out of every browser", {"revoke ann"}));
    named(Add("delete-account", DeleteAccount,
              "Destroy an account, its character and all that it carries", {"delete-account ann"}));
  }

  void AddModerationVerbs() {
    group_ = "Moderation";
    const auto named = [this](Syntax syntax) {
      return syntax.Takes("NAME", arguments_.account, ParseName, "The account");
    };
    const auto explained = [this](Syntax syntax) {
      return syntax.MayTake("--reason", arguments_.reason, ParseName, "The player is told it",
                            "TEXT");
    };
    const auto recent = [this](Syntax syntax) {
      return syntax.MayTake("--last", arguments_.last, ParseCount, "How many; default: 1000", "N");
    };
    const std::string span = "Such as 30s, 10m, 2h or 7d";
    const std::string target =
        "An account, an address, a range, or @NAME for where that one is playing from";
    explained(named(Add("mute", Mute, "Keep a player from speaking for a while",
                        {"mute ann 10m", "mute ann 1d --reason spam"})))
        .Takes("TIME", arguments_.span, ParseName, span);
    named(Add("unmute", Unmute, "Let a muted player speak again", {"unmute ann"}));
    explained(Add("ban", Ban, "Kick a player or an address, and refuse its logins",
                  {"ban ann", "ban ann 7d --reason cheating", "ban @ann 1d", "ban 192.0.2.0/24"}))
        .Takes("NAME", arguments_.account, ParseName, target)
        .MayTake("TIME", arguments_.span, ParseName, span + "; default: for good");
    Add("unban", Unban, "Let a banned player or address in again",
        {"unban ann", "unban 192.0.2.0/24"})
        .Takes("NAME", arguments_.account, ParseName, "An account, or an address as `bans` has it");
    Add("bans", ListBans, "List the bans and mutes in force",
        {"bans", "bans --json | jq -r '.[].target'"});
    named(Add("ignore", Ignore, "Have a player hear no more from another",
              {"ignore ann bob", "ignore ann"}))
        .MayTake("OTHER", arguments_.target, ParseName, "With none, list whom it ignores");
    named(Add("unignore", Unignore, "Have a player hear another again", {"unignore ann bob"}))
        .Takes("OTHER", arguments_.target, ParseName, "The one that it ignores");
    named(Add("report", FileReport, "Tell the admins about a player",
              {"report bob 'sells gold on the forum'"}))
        .Takes("WHY", arguments_.reason, ParseName, "What for");
    Add("reports", ShowReports, "List the open reports, or show one; needs no daemon",
        {"reports", "reports 3"})
        .MayTake("NUMBER", arguments_.report, ParseCount, "Only this one, with what had been said")
        .Flag("--all", arguments_.all, "The closed ones too");
    Add("close-report", CloseReport, "Take a report off the list", {"close-report 3"})
        .Takes("NUMBER", arguments_.report, ParseCount, "The report");
    recent(Add("chat", ShowChat, "Show what players have said; needs no daemon",
               {"chat", "chat ann --last 20", "chat --json | jq -r '.[].text'"}))
        .MayTake("NAME", arguments_.account, ParseName, "Only this account's words");
    recent(Add("audit", ShowAudit, "Show what admins and builders have done; needs no daemon",
               {"audit", "audit ann --last 20"}))
        .MayTake("NAME", arguments_.account, ParseName, "Only this account's, or this user's");
  }

  void AddStateVerbs() {
    group_ = "The saved state";
    Add("dump", DumpState, "Print every saved object as a line of JSON; needs no daemon",
        {"dump > realm.jsonl", "dump town | jq -r 'select(.prototype == \"rat\").id'"})
        .MayTake("NAME", arguments_.dungeon, ParseName, "Only this dungeon");
    Add("export", Export, "Write a dungeon as it stands to a dungeon file; needs no daemon",
        {"export town | less", "export arena my-world/dungeons/arena.toml"})
        .Takes("NAME", arguments_.dungeon, ParseName, "The dungeon")
        .MayTake("FILE", arguments_.path, ParseName, "A new file; default: standard output")
        .Flag("--force", arguments_.force, "Replace the file if it is there");
    Add("verify", Verify, "Check that the saved realm is whole; needs no daemon",
        {"verify", "verify --json | jq .objects"});
    Add("backup", Backup, "Write a checked copy of the realm, while it runs or not",
        {"backup \"realm-$(date +%F).db\""})
        .Takes("FILE", arguments_.path, ParseName, "A new file");
    Add("restore", RestoreOnRecord, "Go back to a backup, and keep the state that it replaces",
        {"shutdown && realmctl restore monday.db"})
        .Takes("FILE", arguments_.path, ParseName, "A backup, or a state that was replaced")
        .Flag("--force", arguments_.force, "Even if it is of another world");
  }

  ExitCode Misused(const CLI::ParseError& error) const {
    if (const auto chosen = app_.get_subcommands(); !chosen.empty() && app_.remaining().empty()) {
      const std::string command = "realmctl " + chosen.front()->get_name();
      Note(fmt::format("{}: {}", command, error.what()));
      Note(fmt::format("`{} --help` has examples.", command));
      return kWrongUsage;
    }
    if (app_.remaining().empty()) {
      std::cerr << app_.help();
      return kWrongUsage;
    }
    const std::string word = app_.remaining().front();
    std::vector<std::string_view> verbs;
    for (const CLI::App* verb : app_.get_subcommands({})) verbs.push_back(verb->get_name());
    Note(word.starts_with('-')
             ? fmt::format("realmctl: {} is no option to give before a verb", word)
             : fmt::format("realmctl: there is no verb \"{}\"{}", word, DidYouMean(word, verbs)));
    Note("`realmctl --help` lists the verbs.");
    return kWrongUsage;
  }

  CLI::App app_{"Operates a Realmkeep world.", "realmctl"};
  std::string group_;
  Arguments arguments_;
  Verb verb_ = nullptr;
};

}  // namespace
}  // namespace realmkeep::ctl

int main(int argc, char** argv) {
  // A write that fails is handled where it is made.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A world's text is UTF-8 whatever the user's locale, and only this one knows its widths.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  return realmkeep::ctl::CommandLine().Run(argc, argv);
}
