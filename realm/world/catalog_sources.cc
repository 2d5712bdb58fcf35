#include "realm/world/catalog_sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "proto/catalog.pb.h"
#include "proto/serialized.h"
#include "proto/sources.pb.h"
#include "realm/world/interactions.h"
#include "realm/world/messages.h"
#include "realm/world/prototypes.h"
#include "realm/world/scripts.h"
#include "realm/world/settings_file.h"

namespace realmkeep {
namespace {

using Rules = proto::CatalogSources::Rules;

Rules RulesOf(const Settings& settings) {
  Rules rules;
  for (const auto& [name, prototype] : settings.services) {
    Rules::Service& service = *rules.add_services();
    service.set_name(name);
    service.set_prototype(prototype);
  }
  for (const auto& [name, terms] : settings.links) *rules.add_links() = *terms;
  // By a binding, so that no new member can be forgotten here.
  const auto [consent_to_gifts, swap_places, clear_doorways, start, diagonal_steps] =
      settings.players ? settings.players->manners : Manners();
  rules.set_consent_to_gifts(consent_to_gifts);
  rules.set_swap_places(swap_places);
  rules.set_clear_doorways(clear_doorways);
  rules.set_dungeon(start.dungeon);
  rules.set_x(start.at.x);
  rules.set_y(start.at.y);
  rules.set_z(start.at.z);
  if (diagonal_steps) rules.set_diagonal_steps(true);
  return rules;
}

// Only as far as LogicOf reads them.
Settings SettingsOf(const Rules& rules) {
  Settings settings;
  for (const Rules::Service& service : rules.services()) {
    settings.services[service.name()] = service.prototype();
  }
  for (const proto::LinkTerms& terms : rules.links())
    settings.links[terms.name()] = std::make_shared<proto::LinkTerms>(terms);
  settings.players =
      Settings::Players{.manners = {rules.consent_to_gifts(),
                                    rules.swap_places(),
                                    rules.clear_doorways(),
                                    {rules.dungeon(), {rules.x(), rules.y(), rules.z()}},
                                    rules.diagonal_steps()}};
  return settings;
}

source::Texts TextsOf(const proto::CatalogSources& sources) {
  source::Texts texts;
  for (const proto::CatalogSources::File& file : sources.files()) texts[file.path()] = file.text();
  return texts;
}

absl::StatusOr<PropertyRegistry> SelectNatives(const PropertyRegistry& native,
                                               const proto::Catalog& saved,
                                               const proto::CatalogSources& sources,
                                               std::string_view owner) {
  PropertyRegistry selected;
  std::vector<std::string_view> lacking;
  for (const std::string& name : sources.properties()) {
    const auto own = std::ranges::find(native.definitions(), name, &PropertyDefinition::name);
    // A namesake of another origin is another property.
    const auto is_same = [&](const proto::Catalog::Type& type) {
      return type.name() == name &&
             static_cast<internal::Origin>(type.origin()) == own->internal_origin;
    };
    if (own != native.definitions().end() &&
        std::any_of(saved.types().begin(), saved.types().end(), is_same)) {
      selected.Add(*own);
    } else {
      lacking.emplace_back(name);
    }
  }
  if (lacking.empty()) return selected;
  return Refused("this program lacks the native {} {}, which the {}'s catalog has",
                 lacking.size() == 1 ? "property" : "properties", fmt::join(lacking, ", "), owner);
}

absl::Status FirstMistakeIn(const source::Report& report, std::string_view owner) {
  for (const source::Report::Finding& finding : report.findings()) {
    if (finding.warning) continue;
    return Refused("this program cannot compile the {}'s files: {}: {}", owner,
                   Printable(finding.where.ToString()), Printable(finding.message));
  }
  return absl::OkStatus();
}

// `saved`, with this program's schemas for the native properties. Those may have gained or lost
// fields, which would otherwise count as a new revision.
absl::StatusOr<proto::Catalog> WithOwnSchemas(proto::Catalog saved, const PropertyTypes& types,
                                              std::string_view owner) {
  proto::Catalog own;
  types.Describe(own);
  for (int number = 0; number < own.types_size(); ++number) {
    const proto::Catalog::Type& type = own.types(number);
    if (number >= saved.types_size() || saved.types(number).name() != type.name()) {
      return Refused("the {}'s files give the property {} a number that its catalog does not",
                     owner, type.name());
    }
    if (type.origin() != proto::Catalog::Type::SCRIPT) *saved.mutable_types(number) = type;
  }
  return saved;
}

absl::Status CheckIsSame(const Catalog& catalog, const proto::Catalog& saved,
                         std::string_view owner) {
  if (catalog.revision() == saved.revision()) return absl::OkStatus();
  proto::Catalog own;
  RK_CHECK(own.ParseFromString(*catalog.serialized()));
  const auto first_difference = [](const auto& mine, const auto& theirs) {
    for (int i = 0; i < mine.size(); ++i) {
      if (i >= theirs.size() || Serialized(mine[i]) != Serialized(theirs[i])) return mine[i].name();
    }
    return std::string();
  };
  std::string culprit = first_difference(own.types(), saved.types());
  if (culprit.empty()) culprit = first_difference(own.prototypes(), saved.prototypes());
  return Refused(
      "this program compiles the {}'s files to another catalog than revision {}: \"{}\" "
      "differs",
      owner, saved.revision(), Printable(culprit));
}

}  // namespace

std::string PackSources(const WorldTypes& types, const World& world,
                        std::span<const std::string> other_dungeons) {
  proto::CatalogSources sources;
  for (const source::Texts* texts : {&world.texts, &types.texts}) {
    for (const auto& [path, text] : *texts) {
      proto::CatalogSources::File& file = *sources.add_files();
      file.set_path(path);
      file.set_text(text);
    }
  }
  *sources.mutable_rules() = RulesOf(world.settings);
  std::set<std::string> dungeons(world.dungeon_names.begin(), world.dungeon_names.end());
  dungeons.insert(other_dungeons.begin(), other_dungeons.end());
  for (const std::string& name : dungeons) sources.add_dungeons(name);

  for (const PropertyDefinition& property : types.properties.definitions()) {
    if (property.internal_origin != internal::Origin::kScript)
      sources.add_properties(property.name);
  }
  return Serialized(sources);
}

Logic RecordableLogicOf(const WorldTypes& types, const World& world, const std::string& sources) {
  proto::CatalogSources parsed;
  RK_CHECK(parsed.ParseFromString(sources));
  for (proto::LinkTerms& terms : *parsed.mutable_rules()->mutable_links()) {
    terms.clear_key();
    terms.clear_url();
  }
  Logic logic = LogicOf(types, world);
  logic.sources = std::make_shared<std::string>(Serialized(parsed));
  return logic;
}

absl::StatusOr<std::shared_ptr<const Catalog>> CompileSources(const PropertyRegistry& native,
                                                              const proto::Catalog& saved,
                                                              const std::string& sources,
                                                              std::string_view owner) {
  proto::CatalogSources parsed;
  if (!parsed.ParseFromString(sources) || !parsed.has_rules()) {
    return Damaged("the files that the {}'s catalog was compiled from are not saved with it",
                   owner);
  }
  const source::Texts texts = TextsOf(parsed);
  source::Report report;
  source::Files files(texts, report);

  WorldTypes read;
  RK_ASSIGN_OR_RETURN(read.properties, SelectNatives(native, saved, parsed, owner));
  read.scripts = world::ReadScripts(files, read.properties, read.logic);
  RK_RETURN_IF_ERROR(FirstMistakeIn(report, owner));
  RK_ASSIGN_OR_RETURN(read.types, PropertyTypes::Create(read.properties, &saved));
  RK_ASSIGN_OR_RETURN(const proto::Catalog expected, WithOwnSchemas(saved, *read.types, owner));

  world::Vocabulary vocabulary(*read.types);
  for (const std::string& name : parsed.dungeons()) vocabulary.dungeons.Add(name);
  world::InteractionFiles interactions(files, vocabulary.interactions);
  world::Prototypes prototypes(files, vocabulary);
  const World world{.settings = SettingsOf(parsed.rules()),
                    .interactions = interactions.Define(vocabulary),
                    .phrasebook = world::ReadMessages(files)};
  RK_RETURN_IF_ERROR(FirstMistakeIn(report, owner));
  RK_ASSIGN_OR_RETURN(std::shared_ptr<const Catalog> catalog,
                      Catalog::Create(read.types, std::move(prototypes).TakeSpecs(), &expected,
                                      RecordableLogicOf(read, world, sources)));
  RK_RETURN_IF_ERROR(CheckIsSame(*catalog, expected, owner));
  return catalog;
}

absl::StatusOr<std::shared_ptr<const Catalog>> CompileEdited(const std::filesystem::path& directory,
                                                             const PropertyRegistry& native,
                                                             const proto::Catalog& saved,
                                                             const std::string& sources,
                                                             std::string_view owner) {
  proto::CatalogSources parsed;
  if (!parsed.ParseFromString(sources)) return Damaged("the {}'s files do not parse", owner);
  RK_RETURN_IF_ERROR(SelectNatives(native, saved, parsed, owner).status());
  RK_ASSIGN_OR_RETURN(const WorldTypes read, ReadTypes(directory, native, &saved));
  const WorldReadOptions options{
      .wanted = [](std::string_view /*name*/) { return false; },
      .other_dungeons = {parsed.dungeons().begin(), parsed.dungeons().end()}};
  World world = read.types != nullptr ? ReadWorld(directory, *read.types, options) : World();
  if (read.types == nullptr || world.has_errors()) {
    std::string mistakes;
    for (const Diagnostic& mistake : read.types == nullptr ? read.diagnostics : world.diagnostics)
      mistakes += '\n' + mistake.ToString();
    return Invalid("the world's files have mistakes:{}", mistakes);
  }
  return Catalog::Create(read.types, std::move(world.prototypes), &saved, LogicOf(read, world));
}

std::vector<std::string> FilesThatDiffer(const std::filesystem::path& directory,
                                         const Settings& settings, const std::string& sources) {
  proto::CatalogSources parsed;
  if (!parsed.ParseFromString(sources)) return {};
  const source::Texts saved = TextsOf(parsed);
  source::Report ignored;
  source::Files files(directory, ignored);

  std::set<std::string> paths;
  for (const auto& [path, text] : saved) paths.insert(path);
  for (const auto& [folder, extension] :
       {std::pair("scripts", ".lua"), {"prototypes", ".toml"}, {"interactions", ".toml"}}) {
    for (std::string& path : files.List(folder, {extension})) paths.insert(std::move(path));
  }
  if (std::string path(world::kMessagesPath); files.Exists(path)) paths.insert(std::move(path));

  std::vector<std::string> differing;
  if (Serialized(RulesOf(settings)) != Serialized(parsed.rules())) {
    differing.emplace_back(world::kSettingsPath);
  }
  for (const std::string& path : paths) {
    const auto theirs = saved.find(path);
    const std::optional<source::File> own = theirs != saved.end() ? files.Read(path) : std::nullopt;
    if (!own || own->text != theirs->second) differing.push_back(path);
  }
  return differing;
}

}  // namespace realmkeep
