#include "realm/cluster/surveyor.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "realm/store/commit_bytes.h"
#include "realm/store/records.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::cluster {

absl::Status Surveyor::Start() {
  return loop_.Start([this] { return Work(); });
}

void Surveyor::Survey(std::function<void()> done) {
  loop_.Post([this, done = std::move(done)] {
    is_due_ = true;
    waiting_.push_back(done);
  });
}

void Surveyor::Write(std::function<absl::Status()> write, Done done) {
  loop_.Post([this, write = std::move(write), done = std::move(done)] {
    writes_.emplace_back(write, done);
  });
}

Time Surveyor::Work() {
  if (loop_.now() < retry_at_) return retry_at_;
  absl::Status status;
  while (status.ok() && !writes_.empty()) {
    status = writes_.front().first();
    if (absl::IsUnavailable(status)) break;
    if (const Done& done = writes_.front().second) done(status);
    writes_.pop_front();
    is_due_ = true;
  }
  if (status.ok()) status = Read();
  if (status.ok() && ShouldTakeRegistrar()) {
    is_due_ = true;
    status = life_.database().TakeRegistrar(life_.identity);
  }
  for (const auto& done : std::exchange(waiting_, {})) done();

  if (life_.Survives(status)) return is_due_ ? loop_.now() : kNever;
  is_due_ = true;
  return retry_at_ = loop_.now() + Milliseconds(limits::kRenewalMs);
}

// Those who want a row ask again if it does not come.
absl::Status Surveyor::Read() {
  const DirectoryCache::Reading wanted = life_.directory->TakeWanted();
  if (!is_due_ && wanted.objects.empty() && life_.heard_version() <= version_)
    return absl::OkStatus();

  Database& database = life_.database();
  const auto findings = std::make_shared<Findings>();
  findings->mark = wanted.mark;
  if (!wanted.objects.empty()) {
    RK_ASSIGN_OR_RETURN(findings->rows, database.ReadRows(life_.identity, wanted.objects));
  }
  RK_ASSIGN_OR_RETURN(findings->changes, database.Survey(life_.identity, version_));
  RK_RETURN_IF_ERROR(Decode(*findings));

  const Database::Changes& changes = findings->changes;
  if (std::exchange(version_, changes.version) != changes.version) nodes_ = changes.nodes;
  if (const auto owner = changes.owners.find(kRegistrar); owner != changes.owners.end())
    registrar_ = owner->second;
  is_due_ = false;
  sink_(findings);
  return absl::OkStatus();
}

absl::Status Surveyor::Decode(Findings& findings) {
  for (const auto& [key, blob] : std::exchange(findings.changes.records, {})) {
    proto::Record& record = findings.records.emplace_back();
    record.set_kind(static_cast<proto::Record::Kind>(key.kind));
    record.set_key(key.name);
    if (!blob) continue;
    RK_ASSIGN_OR_RETURN(record, UnpackRecord(key, *blob));
  }

  std::string bytes;
  for (const Blob& blob : std::exchange(findings.changes.realm, {}))
    RK_RETURN_IF_ERROR(blob.Unpack(bytes));
  proto::RealmCommit commit;
  if (!MergeCommits(bytes, commit)) return Damaged("the realm's own record does not parse");
  for (const proto::DungeonRecord& record : commit.dungeons())
    findings.dungeons[IdOf(record)] = record;

  if (commit.edition() <= std::max<uint64_t>(edition_, realm_.edition)) return absl::OkStatus();
  proto::Catalog saved;
  if (!saved.ParseFromString(commit.catalog())) return Damaged("its catalog does not parse");
  absl::StatusOr<std::shared_ptr<const Catalog>> catalog =
      life_.setup.compile(saved, commit.sources());
  if (!catalog.ok())
    return Refused("this node cannot follow a reload: {}", MessageOf(catalog.status()));
  findings.catalog = *std::move(catalog);
  findings.edition = edition_ = commit.edition();
  return absl::OkStatus();
}

// A node that drains takes it only if no other would.
bool Surveyor::ShouldTakeRegistrar() const {
  using Node = proto::NodeRecord;
  const auto state_of = [this](uint32_t boot) {
    const auto found = std::ranges::find(nodes_, boot, &Node::boot);
    return found != nodes_.end() ? found->state() : Node::FENCED;
  };
  if (state_of(registrar_.node) != Node::FENCED) return false;
  const Node::State own = state_of(life_.boot());
  return own == Node::UP ||
         (own == Node::DRAINING && std::ranges::count(nodes_, Node::UP, &Node::state) == 0);
}

}  // namespace realmkeep::cluster
