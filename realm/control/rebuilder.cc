#include "realm/control/rebuilder.h"

#include <utility>

#include "base/log.h"
#include "dungeon/save/build_record.h"
#include "dungeon/save/commit.h"
#include "dungeon/save/environment_codec.h"
#include "realm/control/cluster.h"
#include "realm/control/rebuild_summary.h"
#include "realm/control/tidy_heap.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

absl::Status Rebuilder::Request(const Job& job) {
  RK_RETURN_IF_ERROR(life_cycle_.Subject(job.name).status());
  if (!under_way_.insert(job.name).second) {
    return Unavailable("{} is being rebuilt already; try again", job.name);
  }
  // What it has built is read from the store, and it may have been created just now.
  agenda_.WhenDurable([this, job] { BeginOrEnd(job); });
  return absl::OkStatus();
}

void Rebuilder::BeginOrEnd(const Job& job) {
  if (const absl::Status begun = Begin(job); !begun.ok()) End(job, {}, {}, begun);
}

absl::Status Rebuilder::Begin(const Job& job) {
  RK_RETURN_IF_ERROR(life_cycle_.CheckOpen());
  RK_ASSIGN_OR_RETURN(const LifeCycle::Member* const member, life_cycle_.Subject(job.name));
  const proto::DungeonRecord& record = member->record;
  if (record.has_exit()) return Refused("{} is being retired", job.name);
  if (!member->in_play()) return Refused("{} is stopped; start it first", job.name);

  // Authored ids are claimed on the registrar's node alone, or two nodes could make the same one.
  const std::shared_ptr<void> pin = Port::Pin(member->port);
  if (pin == nullptr) {
    Cluster& cluster = *parts_.realm.cluster;
    cluster.Migrate(IdOf(record), cluster.self().name(),
                    agenda_.Here([this, job](const absl::Status& moved) {
                      moved.ok() ? BeginOrEnd(job) : End(job, {}, {}, moved);
                    }));
    return absl::OkStatus();
  }
  RK_ASSIGN_OR_RETURN(DungeonPlan plan,
                      life_cycle_.ReadPlan(record.has_source() ? record.source().name() : job.name,
                                           record.is_private()));
  proto::Input input;
  proto::Input::Rebuild& rebuild = *input.mutable_rebuild();
  rebuild.set_dry_run(job.dry_run);
  rebuild.set_adopt(job.adopt);
  rebuild.set_title(plan.title);
  rebuild.set_environment(EncodeEnvironment(EnvironmentOf(*parts_.realm.catalog(), plan)));
  SetBounds(plan.bounds, *rebuild.mutable_bounds());
  RK_ASSIGN_OR_RETURN(*rebuild.mutable_built(), life_cycle_.BuildOf(*member));
  DescribePlan(*parts_.realm.catalog(), plan, *rebuild.mutable_wanted());

  constexpr int kManyRows = 50'000;
  const bool is_large = rebuild.built().spec_size() + rebuild.wanted().spec_size() >= kManyRows;
  const auto end = [this, job, is_large, id = IdOf(record),
                    source = plan.source](const absl::Status& how) {
    if (is_large) TidyHeapSoon(agenda_);
    End(job, id, source, how);
  };
  const auto on_applied = [job, end, pin](const Reply::Result& result) {
    if (result.ok()) *job.summary = SummaryOf(result->rebuilt());
    if (!result.ok() || job.dry_run) end(result.status());
  };
  Reply reply{.on_applied = agenda_.Here(on_applied)};
  if (!job.dry_run) reply.on_durable = agenda_.Here([end] { end(absl::OkStatus()); });
  // This is ahead of any Stop in the same mailbox, so it will run.
  member->port->PostReserved(MakeTask(Share(std::move(input)), std::move(reply)));
  return absl::OkStatus();
}

// A crash between the commit and this leaves only a needless warning that the file has changed.
void Rebuilder::End(const Job& job, DungeonId id, const PlanSource& source,
                    const absl::Status& outcome) {
  under_way_.erase(job.name);
  if (!outcome.ok() || job.dry_run || parts_.realm.directory->Find(job.name) != id) {
    return job.done(outcome);
  }
  life_cycle_.Amend(job.name, [&](proto::DungeonRecord& record) { SetSource(source, record); });
  const RebuildSummary& summary = *job.summary;
  Log(Severity::kInfo, "{}: rebuilt, with {} objects added, {} removed, {} edited and {} moved",
      job.name, summary.added, summary.removed, summary.edited, summary.moved);
  parts_.journal.WhenDurable([done = job.done] { done(absl::OkStatus()); });
}

}  // namespace realmkeep
