#include "realm/rebuilder.h"

#include <utility>

#include "base/log.h"
#include "dungeon/build_record.h"
#include "dungeon/rebuild/rebuild.h"
#include "realm/registrar.h"
#include "realm/runner.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {
namespace {

absl::Status RunIn(DungeonRunner& runner, const Revision& revision, const Rebuilder::Job& job) {
  // The file was read with the latest catalog.
  runner.FollowReloads();
  const auto is_free = [&](ObjectId id) {
    return runner.realm().directory->EntryOf(id) == DungeonId::kNone;
  };
  absl::StatusOr<RebuildSummary> summary = absl::InternalError("it failed; the log says why");
  proto::Build built;
  runner.Activate([&] {
    summary = job.dry_run ? RehearseRebuild(runner.dungeon(), revision, is_free)
                          : RebuildDungeon(runner.dungeon(), revision, built);
  });
  RK_ASSIGN_OR_RETURN(*job.summary, std::move(summary));
  if (!job.dry_run) runner.Remember(built);
  return absl::OkStatus();
}

}  // namespace

absl::Status Rebuilder::Request(const Job& job) {
  RK_RETURN_IF_ERROR(registrar_.Subject(job.name).status());
  if (!under_way_.insert(job.name).second) {
    return Unavailable("{} is being rebuilt already; try again", job.name);
  }
  // What it has built is read from the store, and it may have been created just now.
  registrar_.WhenDurable([this, job] {
    if (const absl::Status begun = Begin(job); !begun.ok()) End(job, {}, {}, begun);
  });
  return absl::OkStatus();
}

absl::Status Rebuilder::Begin(const Job& job) {
  RK_RETURN_IF_ERROR(registrar_.CheckOpen());
  RK_ASSIGN_OR_RETURN(const Registrar::Member* const member, registrar_.Subject(job.name));
  const proto::DungeonRecord& record = member->record;
  if (record.has_exit()) return Refused("{} is being retired", job.name);
  if (!member->in_play()) return Refused("{} is stopped; start it first", job.name);
  RK_ASSIGN_OR_RETURN(DungeonPlan plan,
                      registrar_.ReadPlan(record.has_source() ? record.source().name() : job.name));
  Revision revision{.bounds = plan.bounds};
  RK_ASSIGN_OR_RETURN(revision.built, registrar_.BuildOf(*member));
  DescribePlan(*realm_.catalog(), plan, revision.wanted);

  // This is ahead of any Stop in the same mailbox, so it will run.
  member->port->PostReserved(
      MakeTask<DungeonRunner>([job, id = IdOf(record), source = std::move(plan.source),
                               revision = std::move(revision)](DungeonRunner& runner) {
        const absl::Status outcome = RunIn(runner, revision, job);
        const auto report = [&realm = runner.realm(), job, id, source, outcome] {
          realm.Notify([=](Registrar& self) { self.rebuilder().End(job, id, source, outcome); });
        };
        outcome.ok() && !job.dry_run ? runner.WhenDurable(report) : report();
      }));
  return absl::OkStatus();
}

// A crash between the commit and this leaves only a needless warning that the file has changed.
void Rebuilder::End(const Job& job, DungeonId id, const PlanSource& source,
                    const absl::Status& outcome) {
  under_way_.erase(job.name);
  if (!outcome.ok() || job.dry_run || realm_.directory->Find(job.name) != id) {
    return job.done(outcome);
  }
  registrar_.Amend(job.name, [&](proto::DungeonRecord& record) { SetSource(source, record); });
  const RebuildSummary& summary = *job.summary;
  Log(Severity::kInfo, "{}: rebuilt, with {} objects added, {} removed, {} edited and {} moved",
      job.name, summary.added, summary.removed, summary.edited, summary.moved);
  realm_.journal.WhenDurable([done = job.done] { done(absl::OkStatus()); });
}

}  // namespace realmkeep
