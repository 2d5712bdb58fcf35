#include "tests/dungeon/sandbox.h"

#include <google/protobuf/text_format.h>

#include <algorithm>
#include <exception>

#include "dungeon/properties/standard.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/save/blueprint.h"
#include "dungeon/save/commit.h"
#include "proto/catalog.pb.h"

namespace realmkeep {

Sandbox::Sandbox(DungeonId id) : id_(id) {
  PropertyRegistry registry = StandardProperties();
  for (const PropertyDefinition& definition : registry.Add<Stats>().definitions()) {
    properties[definition.name] = definition;
  }
}

PropertyDefinition& Sandbox::Define(const std::string& name) {
  // As in a realm, the kit's property of that name gives way.
  if (properties.contains(name) && properties[name].internal_origin == internal::Origin::kKit) {
    properties.erase(name);
  }
  return properties.try_emplace(name, PropertyDefinition{.name = name}).first->second;
}

DungeonCore& Sandbox::core() {
  if (core_ == nullptr) Boot();
  return *core_;
}

void Sandbox::Boot() {
  proto::Catalog saved;
  const proto::Catalog* past = core_ != nullptr ? &saved : nullptr;
  if (past != nullptr) RK_CHECK(saved.ParseFromString(*core_->catalog->serialized()));

  PropertyRegistry registry;
  for (const auto& [name, definition] : properties) registry.Add(definition);
  const auto types = PropertyTypes::Create(registry, past).value();
  std::vector<PrototypeSpec> specs;
  for (const auto& [name, states] : prototypes) {
    PrototypeSpec& spec = specs.emplace_back(PrototypeSpec{name, {}, contents[name]});
    for (const auto& [property, text] : states) {
      const PropertyType& type = *types->Find(property);
      const std::unique_ptr<Message> state(type.defaults->New());
      RK_CHECK(google::protobuf::TextFormat::ParseFromString(text, state.get()));
      spec.patches.push_back(Patch::Of(type, *state, kAllFields));
    }
  }
  core_ = std::make_unique<DungeonCore>(
      DungeonCore::Identity{id_, "home", ++boots_},
      Catalog::Create(types, std::move(specs), past, logic).value(), static_cast<Border&>(*this));
}

void Sandbox::Build(const DungeonPlan& plan) {
  ASSERT_EQ(CheckPlan(*core().catalog, plan), absl::OkStatus());
  proto::Build record;
  Do([&] { BuildDungeon(core(), plan, record); });
}

void Sandbox::Do(const std::function<void()>& work) {
  std::exception_ptr thrown;
  core().Activate(now, [&] {
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
  });
  if (thrown) std::rethrow_exception(thrown);
}

void Sandbox::RunFor(Duration duration) {
  const Time end = now + duration;
  while (core().timers.next_due() <= end) {
    now = std::max(now, core().timers.next_due());
    core().FireTimer(now);
  }
  now = end;
}

GameObject Sandbox::Make(const Names& names, const Place& place) {
  const GameObject object = core().Spawn("", place).value();
  for (const std::string& name : names) EXPECT_OK(object.Add(name));
  return object;
}

proto::Blueprint Sandbox::BlueprintOf(GameObject object) {
  proto::Blueprint blueprint;
  TakeBlueprint(core().table, core().tree, core().Resolve(object), {now, now}, blueprint);
  blueprint.set_catalog_revision(core().catalog_revision);
  return blueprint;
}

std::string Sandbox::Describe(GameObject object, bool with_ids) {
  std::string text = fmt::format("{}{} {}:", object.is_cell() ? "cell" : "", object.prototype(),
                                 with_ids ? object.id().ToString() : "");
  for (const auto& [name, definition] : properties) {
    if (const PropertyRef property = object.Get(name)) {
      text += fmt::format(" {}({})", name, property.state().ShortDebugString());
    }
  }
  const proto::Blueprint blueprint = BlueprintOf(object);
  for (const proto::Timer& timer : blueprint.objects(0).timers()) {
    text += fmt::format(" timer({})", timer.ShortDebugString());
  }
  for (const GameObject child : object.children()) text += " [" + Describe(child, with_ids) + "]";
  return text;
}

std::string Sandbox::Dump(bool with_ids) {
  std::string dump = fmt::format("random {}", core().random().state());
  for (const GameObject object : core().Objects()) {
    const GameObject parent = object.parent();
    const std::vector siblings = parent ? parent.children() : core().ObjectsAt(object.position());
    dump += fmt::format(
        "\n{} {} number {}: {}", parent ? "held at" : "on", object.position().ToString(),
        std::ranges::find(siblings, object) - siblings.begin(), Describe(object, with_ids));
  }
  return dump;
}

std::string Sandbox::Snapshot(bool with_ids) {
  std::string dump;
  Do([&] { dump = Dump(with_ids); });
  return dump;
}

void Sandbox::Commit() {
  proto::Commit commit;
  CutCommit(core(), time_, journal_.empty(), commit);
  journal_ += commit.SerializeAsString();
}

proto::Commit Sandbox::Saved() {
  Commit();
  proto::Commit commit;
  EXPECT_TRUE(commit.ParseFromString(journal_));
  EXPECT_OK(FoldObjects(commit));
  return commit;
}

void Sandbox::Restart(Duration downtime) {
  const proto::Commit commit = Saved();
  now += downtime;
  time_.zero += downtime;
  Boot();
  EXPECT_OK(LoadCommit(core(), time_, commit));
  Do([&] { CatchUpWithCatalog(core()); });
}

absl::Status Sandbox::Send(std::string_view dungeon, std::span<const ObjectId> ids,
                           const proto::Delivery& delivery) {
  if (dungeon == "closed") return Refused("it is closed");
  EXPECT_EQ(std::ssize(ids), delivery.traveller().blueprint().objects_size());
  EXPECT_TRUE(sent.emplace_back().ParseFromString(delivery.SerializeAsString()));
  return absl::OkStatus();
}

absl::Status Sandbox::Park(std::span<const ObjectId> /*ids*/, const proto::Blueprint& blueprint) {
  parked.push_back(blueprint);
  return absl::OkStatus();
}

absl::Status Sandbox::CheckRoomForLetters(size_t bytes) const {
  return bytes <= room_for_letter_bytes ? absl::OkStatus() : Refused("too many letters");
}

absl::Status Sandbox::CheckRoomForBroadcasts(size_t count) const {
  return count <= room_for_broadcasts ? absl::OkStatus() : Refused("too many broadcasts");
}

bool Sandbox::Claim(ObjectId id) {
  if (std::ranges::find(claimed, id) != claimed.end()) return false;
  claimed.push_back(id);
  return true;
}

}  // namespace realmkeep
