#include "realm/store/commit_bytes.h"

#include <gtest/gtest.h>

namespace realmkeep {
namespace {

proto::Commit CommitOfMany() {
  proto::Commit commit;
  for (uint32_t i = 0; i < 50; ++i) {
    commit.add_objects()->add_patches()->set_state(std::string(i * 7, 'x'));
    commit.mutable_post()->add_sent()->set_number(i);
  }
  commit.mutable_post()->add_peers()->set_given(50);
  commit.add_builds(std::string(500, 'b'));
  commit.set_next_serial(9);
  return commit;
}

TEST(CommitBytes, MeanTheSameInPiecesOfAnySize) {
  for (const size_t written : {1, 100, 100'000}) {
    for (const size_t read : {1, 100, 100'000}) {
      proto::Commit commit = CommitOfMany(), again;
      ASSERT_TRUE(MergeCommits(SerializeCommit(commit, written), again, read));
      EXPECT_EQ(again.SerializeAsString(), CommitOfMany().SerializeAsString());
    }
  }
}

TEST(CommitBytes, ThatAreCutShortDoNotParse) {
  std::string bytes = CommitOfMany().SerializeAsString();
  bytes.pop_back();
  for (const size_t piece : {1, 100, 100'000}) {
    proto::Commit commit;
    EXPECT_FALSE(MergeCommits(bytes, commit, piece)) << piece;
  }
}

}  // namespace
}  // namespace realmkeep
