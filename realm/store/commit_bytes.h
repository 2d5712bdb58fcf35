#pragma once

// Commits of any size, to and from bytes. Protobuf stops at 2 GiB, but messages that are laid end
// to end mean the same as one, so a large commit is taken a part at a time.

#include <cstddef>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "proto/commit.pb.h"

namespace realmkeep {

// It may leave `commit` without some of its contents.
std::string SerializeCommit(proto::Commit& commit, size_t piece_bytes = limits::kMaxPieceBytes);

// Adds a run of Commits or of RealmCommits to `commit`. False if it does not parse.
bool MergeCommits(std::string_view bytes, google::protobuf::MessageLite& commit,
                  size_t piece_bytes = limits::kMaxPieceBytes);

}  // namespace realmkeep
