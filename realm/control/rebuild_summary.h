#pragma once

#include "dungeon/rebuild/rebuild.h"
#include "proto/admin.pb.h"

namespace realmkeep {

inline proto::admin::RebuildReply ToReply(const RebuildSummary& summary) {
  proto::admin::RebuildReply reply;
  reply.set_added(summary.added);
  reply.set_removed(summary.removed);
  reply.set_edited(summary.edited);
  reply.set_moved(summary.moved);
  reply.set_unchanged(summary.unchanged);
  reply.set_gone(summary.gone);
  reply.set_taken(summary.taken);
  reply.set_skipped(summary.skipped);
  reply.set_spilled(summary.spilled);
  reply.set_displaced(summary.displaced);
  reply.set_bounds_changed(summary.bounds_changed);
  return reply;
}

inline RebuildSummary SummaryOf(const proto::admin::RebuildReply& reply) {
  return {.added = reply.added(),
          .removed = reply.removed(),
          .edited = reply.edited(),
          .moved = reply.moved(),
          .unchanged = reply.unchanged(),
          .gone = reply.gone(),
          .taken = reply.taken(),
          .skipped = reply.skipped(),
          .spilled = reply.spilled(),
          .displaced = reply.displaced(),
          .bounds_changed = reply.bounds_changed()};
}

}  // namespace realmkeep
