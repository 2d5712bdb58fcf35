#include "realm/world/settings_file.h"

#include <array>
#include <charconv>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/schema/services.h"
#include "realm/world/link_terms.h"
#include "realm/world/source/expect.h"
#include "realm/world/source/toml.h"

namespace realmkeep::world {
namespace {

using source::Element;
using source::Quoted;
using source::Report;
using Kind = Element::Kind;

constexpr int64_t kMostDays = 36'500;

std::string NameOf(const std::filesystem::path& directory) {
  std::error_code ignored;
  return Printable(std::filesystem::canonical(directory, ignored).filename().string());
}

Settings::Threading ReadThreading(const Element& text, Report& report) {
  constexpr std::array<std::string_view, 2> kChoices{"dedicated", "pooled"};
  if (text.text == "pooled") return Settings::Threading::kPooled;
  if (text.text != "dedicated") {
    report.Error(text.where, "unknown threading {}{}", Quoted(text.text),
                 source::Alternatives(text.text, kChoices));
  }
  return Settings::Threading::kDedicated;
}

// An IPv6 address stands in brackets.
bool IsHost(std::string_view host) {
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  return !host.empty() && host.find_first_of(bracketed ? " \t/[]" : " \t/[]:") == host.npos;
}

bool IsPort(std::string_view text, uint16_t lowest) {
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
  return error == std::errc() && end == text.data() + text.size() && port >= lowest;
}

bool IsAddress(std::string_view text, uint16_t lowest_port) {
  const size_t colon = text.rfind(':');
  return colon != text.npos && IsHost(text.substr(0, colon)) &&
         IsPort(text.substr(colon + 1), lowest_port);
}

std::string ReadAddress(const Element& table, std::string_view key, uint16_t lowest_port,
                        Report& report) {
  const Element* address = Optional(table, key, Kind::kText, report);
  if (address == nullptr) return "";
  if (!IsAddress(address->text, lowest_port)) {
    report.Error(address->where,
                 "{} is no address; write a host and a port from {} to 65535, as in "
                 "\"127.0.0.1:4000\"",
                 Quoted(address->text), lowest_port);
  }
  return address->text;
}

int64_t ReadNumber(const Element& table, std::string_view key, int64_t usual, Report& report,
                   int64_t least = 1, int64_t most = 1'000'000'000) {
  const Element* number = table.Find(key);
  return number != nullptr ? ReadInteger(*number, least, most, report).value_or(usual) : usual;
}

bool ReadFlag(const Element& table, std::string_view key, Report& report) {
  const Element* flag = Optional(table, key, Kind::kBool, report);
  return flag != nullptr && flag->truth;
}

std::vector<Subnet> ReadProxies(const Element& list, Report& report) {
  std::vector<Subnet> proxies;
  for (const Element& proxy : list.children) {
    if (!Expect(proxy, Kind::kText, report)) continue;
    const absl::StatusOr<Subnet> subnet = Subnet::Parse(proxy.text);
    subnet.ok() ? proxies.push_back(*subnet)
                : report.Error(proxy.where, "{}", MessageOf(subnet.status()));
  }
  return proxies;
}

std::vector<std::string> ReadOrigins(const Element& list, Report& report) {
  std::vector<std::string> origins;
  for (const Element& origin : list.children) {
    if (!Expect(origin, Kind::kText, report)) continue;
    const size_t scheme = origin.text.find("://");
    if (scheme == origin.text.npos ||
        origin.text.find_first_of("/* ", scheme + 3) != origin.text.npos) {
      report.Error(origin.where,
                   "{} is no origin; write a scheme and a host with no path, as in "
                   "\"https://play.example.com\"",
                   Quoted(origin.text));
    }
    origins.push_back(origin.text);
  }
  return origins;
}

Settings::Listen ReadListen(const Element& table, Report& report) {
  CheckKeys(table,
            {"http", "telnet", "udp", "metrics", "certificate", "private_key", "origins",
             "telnet_tls", "proxies"},
            report);
  Settings::Listen listen{ReadAddress(table, "http", /*lowest_port=*/0, report),
                          ReadAddress(table, "telnet", /*lowest_port=*/0, report),
                          ReadAddress(table, "udp", /*lowest_port=*/0, report)};
  listen.metrics = ReadAddress(table, "metrics", /*lowest_port=*/0, report);
  if (table.Find("certificate") != nullptr || table.Find("private_key") != nullptr) {
    for (const auto& [key, path] :
         {std::pair("certificate", &listen.certificate), {"private_key", &listen.private_key}}) {
      const Element* file = Required(table, key, Kind::kText, report);
      if (file == nullptr) continue;
      *path = file->text;
      if (path->empty()) report.Error(file->where, "{} must name a file", key);
    }
  }
  if (const Element* origins = Optional(table, "origins", Kind::kList, report))
    listen.origins = ReadOrigins(*origins, report);
  if (const Element* proxies = Optional(table, "proxies", Kind::kList, report))
    listen.proxies = ReadProxies(*proxies, report);
  listen.telnet_tls = ReadAddress(table, "telnet_tls", /*lowest_port=*/0, report);
  if (!listen.telnet_tls.empty() && table.Find("certificate") == nullptr) {
    report.Error(table.Find("telnet_tls")->where,
                 "telnet_tls needs a certificate and a private_key");
  }
  if (!listen.udp.empty() && table.Find("http") == nullptr) {
    report.Error(table.Find("udp")->where, "udp needs http too, where its clients log in");
  }
  return listen;
}

Settings::Limits ReadLimits(const Element& table, Report& report) {
  CheckKeys(table,
            {"connections", "connections_per_address", "new_accounts", "failed_logins", "login_ms",
             "commands_per_second", "memory_mb"},
            report);
  const auto read = [&](std::string_view key, int64_t usual) {
    return ReadNumber(table, key, usual, report);
  };
  const Settings::Limits usual;
  return {read("connections", usual.connections),
          read("connections_per_address", usual.connections_per_address),
          read("new_accounts", usual.new_accounts),
          read("failed_logins", usual.failed_logins),
          Milliseconds(read("login_ms", usual.login_time.count())),
          read("commands_per_second", usual.commands_per_second),
          ReadNumber(table, "memory_mb", usual.memory_mb, report, 0)};
}

Settings::Moderation ReadModeration(const Element& table, Report& report) {
  CheckKeys(table, {"chat_days", "reserved_names"}, report);
  Settings::Moderation moderation;
  moderation.chat_days = ReadNumber(table, "chat_days", moderation.chat_days, report, 0, kMostDays);
  if (const Element* names = Optional(table, "reserved_names", Kind::kList, report)) {
    for (const Element& name : names->children) {
      if (Expect(name, Kind::kText, report)) moderation.reserved_names.push_back(name.text);
    }
  }
  return moderation;
}

void ReadBridge(const Element& table, Report& report, Settings& settings) {
  CheckKeys(table, {"connect", "secret", "secret_file"}, report);
  if (Required(table, "connect", Kind::kText, report) != nullptr) {
    settings.bridge_connect = ReadAddress(table, "connect", /*lowest_port=*/1, report);
  }
  const Element* secret = Optional(table, "secret", Kind::kText, report);
  if (secret != nullptr) settings.bridge_secret = secret->text;
  if (const Element* file = Optional(table, "secret_file", Kind::kText, report)) {
    settings.bridge_secret_file = file->text;
    if (secret != nullptr) report.Error(file->where, "write secret or secret_file, not both");
    if (file->text.empty()) report.Error(file->where, "secret_file must name a file");
  }
}

// No message quotes a value of this table, since the database's address may have been put anywhere.
std::optional<Settings::Cluster> ReadCluster(const Element& table, Report& report) {
  if (!table.is(Kind::kTable)) {
    report.Error(table.where, "expected a table for \"cluster\", with the key \"postgres\"");
    return std::nullopt;
  }
  CheckKeys(table, {"postgres", "listen", "advertise", "rebalance"}, report);
  Settings::Cluster cluster;
  if (const Element* postgres = table.Find("postgres")) {
    cluster.postgres = postgres->text;
    if (!postgres->is(Kind::kText) || postgres->text.empty()) {
      report.Error(postgres->where,
                   "postgres must be the database's address in quotes, as in "
                   "\"postgresql://realm@127.0.0.1:5432/realm\"; leave it out for $REALM_POSTGRES");
    }
  }
  if (const Element* listen = table.Find("listen")) {
    cluster.listen = listen->text;
    if (!listen->is(Kind::kText) || !IsAddress(listen->text, /*lowest_port=*/0)) {
      report.Error(listen->where,
                   "listen is no address; write a host and a port from 0 to 65535, as in "
                   "\"10.0.0.1:7500\"");
    }
  }
  if (const Element* advertise = table.Find("advertise")) {
    cluster.advertise = advertise->text;
    if (!advertise->is(Kind::kText) ||
        !(IsHost(advertise->text) || IsAddress(advertise->text, /*lowest_port=*/1))) {
      report.Error(advertise->where,
                   "advertise is no address; write a host, with or without a port from 1 to 65535, "
                   "as in \"10.0.0.1:7500\"");
    }
  }
  if (const Element* rebalance = table.Find("rebalance")) {
    cluster.rebalance = rebalance->truth;
    if (!rebalance->is(Kind::kBool)) {
      report.Error(rebalance->where, "expected true or false for \"rebalance\"");
    }
  }
  return cluster;
}

Calendar ReadCalendar(const Element& table, Report& report) {
  CheckKeys(table, {"day_ms", "days_per_moon", "days_per_season"}, report);
  const auto read = [&](std::string_view key, int64_t usual) {
    return ReadNumber(table, key, usual, report);
  };
  const Calendar usual;
  return {Milliseconds(read("day_ms", usual.day.count())),
          read("days_per_moon", usual.days_per_moon),
          read("days_per_season", usual.days_per_season)};
}

void ReadServices(const Element& table, const Vocabulary& vocabulary, Report& report,
                  Settings& settings) {
  if (table.children.size() > limits::kMaxServices) {
    return report.Error(table.where, "a world may have {} services", limits::kMaxServices);
  }
  for (const Element& entry : table.children) {
    if (entry.key.empty() || entry.key.find('/') != entry.key.npos ||
        !CheckDungeonName(DungeonOfService(entry.key)).ok()) {
      report.Error(entry.where, "{} cannot name a service; write plain text with no slash",
                   Quoted(entry.key));
    }
    if (!Expect(entry, Kind::kText, report)) continue;
    vocabulary.prototypes.Check(entry.text, entry.where, report);
    settings.services[entry.key] = entry.text;
  }
}

void ReadPlayers(const Element& table, const Vocabulary& vocabulary, Report& report,
                 SettingsFile& result) {
  CheckKeys(table,
            {"prototype", "dungeon", "at", "sight", "step_ms", "linger_ms", "token_days",
             "consent_to_gifts", "swap_places", "clear_doorways", "diagonal_steps"},
            report);
  const auto read_name = [&](std::string_view key, const Names& names) {
    const Element* name = Required(table, key, Kind::kText, report);
    if (name == nullptr) return std::string();
    names.Check(name->text, name->where, report);
    return name->text;
  };
  Settings::Players players{read_name("prototype", vocabulary.prototypes),
                            read_name("dungeon", vocabulary.dungeons)};
  if (const Element* at = table.Find("at")) {
    result.start = {
        .where = at->where, .dungeon = players.dungeon, .at = ReadPosition(*at, report)};
    players.at = result.start->at.value_or(Position{});
  }
  players.sight = static_cast<int>(
      ReadNumber(table, "sight", players.sight, report, 1, limits::kMaxSightCells));
  players.step = Milliseconds(ReadNumber(table, "step_ms", players.step.count(), report, 0));
  players.linger = Milliseconds(ReadNumber(table, "linger_ms", 0, report, 0, limits::kMaxLingerMs));
  players.token_life = std::chrono::days(
      ReadNumber(table, "token_days", players.token_life.count(), report, 0, kMostDays));
  players.manners = {ReadFlag(table, "consent_to_gifts", report),
                     ReadFlag(table, "swap_places", report),
                     ReadFlag(table, "clear_doorways", report),
                     {players.dungeon, players.at},
                     ReadFlag(table, "diagonal_steps", report)};
  result.settings.players = std::move(players);
}

std::optional<FlightSettings> ReadRecorder(const Element& table, source::Report& report) {
  CheckKeys(table, {"enabled", "keep_seconds", "keep_mib"}, report);
  FlightSettings flight;
  flight.span =
      std::chrono::seconds(ReadNumber(table, "keep_seconds", flight.span / std::chrono::seconds(1),
                                      report, 1, limits::kMaxProbeSeconds));
  flight.bytes = ReadNumber(table, "keep_mib", static_cast<int64_t>(flight.bytes >> 20), report, 1,
                            limits::kMaxRecordedActivationBytes >> 20)
                 << 20;
  const Element* enabled = Required(table, "enabled", Kind::kBool, report);
  return enabled != nullptr && enabled->truth ? std::optional(flight) : std::nullopt;
}

}  // namespace

SettingsFile ReadSettings(const std::filesystem::path& directory, const Vocabulary& vocabulary,
                          Report& report) {
  SettingsFile result{{.name = NameOf(directory)}};
  const std::optional<source::File> file = source::Files(directory, report).Read(kSettingsPath);
  const std::optional<Element> root = file ? ParseToml(*file, report) : std::nullopt;
  if (!root) return result;
  CheckKeys(
      *root,
      {"name", "threading", "workers", "save_interval_ms", "calendar", "players", "services",
       "listen", "limits", "moderation", "mssp", "bridge", "trace", "recorder", "cluster", "links"},
      report);

  Settings& settings = result.settings;
  if (const Element* name = Optional(*root, "name", Kind::kText, report))
    settings.name = name->text;
  if (const Element* threading = Optional(*root, "threading", Kind::kText, report)) {
    settings.threading = ReadThreading(*threading, report);
  }
  if (const Element* workers = root->Find("workers")) {
    settings.workers =
        static_cast<int>(ReadInteger(*workers, 0, limits::kMaxWorkers, report).value_or(0));
  }
  if (const Element* interval = root->Find("save_interval_ms")) {
    if (const auto ms = ReadInteger(*interval, 1, limits::kMaxTimerDelayMs, report)) {
      settings.save_interval = Milliseconds(*ms);
    }
  }
  if (const Element* calendar = Optional(*root, "calendar", Kind::kTable, report)) {
    settings.calendar = ReadCalendar(*calendar, report);
  }
  if (const Element* players = Optional(*root, "players", Kind::kTable, report)) {
    ReadPlayers(*players, vocabulary, report, result);
  }
  if (const Element* services = Optional(*root, "services", Kind::kTable, report)) {
    ReadServices(*services, vocabulary, report, settings);
  }
  if (const Element* links = Optional(*root, "links", Kind::kTable, report)) {
    ReadLinks(*links, vocabulary, report, settings, result.landings);
  }
  if (const Element* listen = Optional(*root, "listen", Kind::kTable, report)) {
    settings.listen = ReadListen(*listen, report);
  }
  if (const Element* limits = Optional(*root, "limits", Kind::kTable, report)) {
    settings.limits = ReadLimits(*limits, report);
  }
  if (const Element* moderation = Optional(*root, "moderation", Kind::kTable, report)) {
    settings.moderation = ReadModeration(*moderation, report);
  }
  if (const Element* mssp = Optional(*root, "mssp", Kind::kTable, report)) {
    for (const Element& entry : mssp->children) {
      if (Expect(entry, Kind::kText, report)) settings.mssp[entry.key] = entry.text;
    }
  }
  if (const Element* bridge = Optional(*root, "bridge", Kind::kTable, report)) {
    ReadBridge(*bridge, report, settings);
  }
  if (const Element* trace = Optional(*root, "trace", Kind::kTable, report)) {
    CheckKeys(*trace, {"keep_days", "keep_entries"}, report);
    settings.trace_days =
        ReadNumber(*trace, "keep_days", settings.trace_days, report, 0, kMostDays);
    settings.trace_entries = ReadNumber(*trace, "keep_entries", settings.trace_entries, report, 0);
  }
  if (const Element* recorder = Optional(*root, "recorder", Kind::kTable, report)) {
    settings.flight = ReadRecorder(*recorder, report);
  }
  if (const Element* cluster = root->Find("cluster")) {
    settings.cluster = ReadCluster(*cluster, report);
  }
  return result;
}

}  // namespace realmkeep::world
