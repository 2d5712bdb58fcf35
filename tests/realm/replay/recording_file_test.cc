#include "realm/recorder/recording_file.h"

#include <gmock/gmock.h>

#include <fstream>

#include "realm/trial/rig.h"

namespace realmkeep {
namespace {

using testing::HasSubstr;

class RecordingFileTest : public testing::Test {
 protected:
  void SetUp() override {
    written_.set_dungeon(std::string(2000, 'a'));
    ASSERT_EQ(WriteRecording(file_, written_.SerializeAsString()), absl::OkStatus());
    bytes_.resize(std::filesystem::file_size(file_));
    std::ifstream(file_).read(bytes_.data(), std::ssize(bytes_));
  }

  std::string ErrorOf(const std::string& bytes) {
    std::ofstream(file_) << bytes;
    proto::Recording read;
    return std::string(MessageOf(ReadRecording(file_, read)));
  }

  const trial::ScratchFolder folder_;
  const std::filesystem::path file_ = folder_.path() / "bug.rec";
  proto::Recording written_;
  std::string bytes_;
};

TEST_F(RecordingFileTest, ReadsAsItWasWrittenAndIsItsOwnersAlone) {
  using std::filesystem::perms;
  proto::Recording read;
  ASSERT_EQ(ReadRecording(file_, read), absl::OkStatus());
  EXPECT_EQ(read.dungeon(), written_.dungeon());
  EXPECT_EQ(std::filesystem::status(file_).permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(RecordingFileTest, EveryCutAndEveryChangedByteIsNoticed) {
  for (size_t i = 0; i < bytes_.size(); ++i) {
    EXPECT_THAT(ErrorOf(bytes_.substr(0, i)), HasSubstr(i < 8 ? "no recording" : "cut short")) << i;
    std::string changed = bytes_;
    changed[i] ^= 1;
    EXPECT_THAT(ErrorOf(changed), HasSubstr("bug.rec: it is ")) << i;
  }
  EXPECT_THAT(ErrorOf(bytes_ + '\n'), HasSubstr("damaged"));
}

TEST_F(RecordingFileTest, LaterFormatIsNamed) {
  bytes_[8] = 2;
  EXPECT_THAT(ErrorOf(bytes_), HasSubstr("format version 2, and this release reads version 1"));
}

}  // namespace
}  // namespace realmkeep
