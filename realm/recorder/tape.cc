#include "realm/recorder/tape.h"

#include <google/protobuf/arena.h>

#include "base/version.h"
#include "dungeon/save/commit.h"
#include "proto/recording.pb.h"
#include "proto/serialized.h"

namespace realmkeep {

absl::StatusOr<std::shared_ptr<Tape>> Tape::Begin(const DungeonCore& core, const TimeBase& time,
                                                  Time now, uint64_t hash) {
  google::protobuf::Arena arena;
  auto& head = *google::protobuf::Arena::CreateMessage<proto::Recording>(&arena);
  head.set_release(std::string(Version()));
  head.set_dungeon(core.name());
  head.set_dungeon_id(static_cast<uint32_t>(core.identity.id));
  head.set_boot(core.identity.boot);
  head.set_is_private(core.identity.is_private);
  head.set_dungeon_zero_us((time.zero - Time()).count());
  head.set_realm_zero_us((core.border.realm_time().zero - Time()).count());
  head.set_unix_epoch_us((time.unix_epoch - Time()).count());
  const Calendar calendar = core.border.calendar();
  head.mutable_calendar()->set_day_ms(calendar.day.count());
  head.mutable_calendar()->set_days_per_moon(calendar.days_per_moon);
  head.mutable_calendar()->set_days_per_season(calendar.days_per_season);
  head.set_began_us((now - time.zero).count());
  head.set_hash(hash);
  TakeSnapshot(core, time, *head.mutable_snapshot());
  if (head.ByteSizeLong() > limits::kMaxRecordedSnapshotBytes) {
    return Refused("{} is past the limit of {} MiB for a dungeon that is recorded", core.name(),
                   limits::kMaxRecordedSnapshotBytes >> 20);
  }

  auto tape = std::make_shared<Tape>();
  tape->zero_ = time.zero;
  tape->began_ = now;
  tape->bytes_ = Serialized(head);
  tape->snapshot_bytes_ = tape->bytes_.size();
  tape->editions_.emplace_back(*core.catalog);
  return tape;
}

void Tape::Add(std::string_view piece, const Catalog* edition) {
  const size_t bytes = piece.size() + (edition != nullptr ? Edition(*edition).bytes() : 0);
  is_full_ |= activation_bytes_ + bytes > limits::kMaxRecordedActivationBytes;
  if (is_full_) return;
  bytes_ += piece;
  activation_bytes_ += bytes;
  ++activations_;
  if (edition != nullptr) editions_.emplace_back(*edition);
}

proto::admin::RecordReply Tape::Copy(Time now) const {
  proto::Recording tail;
  tail.set_ended_us((now - zero_).count());
  for (const auto& [catalog, sources] : editions_) {
    proto::Recording::Edition& edition = *tail.add_editions();
    edition.set_catalog(*catalog);
    if (sources != nullptr) edition.set_sources(*sources);
  }
  proto::admin::RecordReply copy;
  copy.set_recording(bytes_ + Serialized(tail));
  copy.set_activations(activations_);
  copy.set_ms(std::chrono::floor<Milliseconds>(now - began_).count());
  return copy;
}

}  // namespace realmkeep
