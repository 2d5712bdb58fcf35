#include "realm/recorder/recording_file.h"

#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/limits.h"
#include "base/status.h"
#include "realm/store/blob.h"
#include "realm/store/disk.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;

constexpr std::array<char, 8> kMagic{'R', 'K', 'R', 'E', 'C', '\r', '\n', '\x1a'};
constexpr uint64_t kFormatVersion = 1;

// A Blob's data follows.
struct FileHeader {
  std::array<char, 8> magic{};
  uint64_t version = 0;
  uint64_t data_bytes = 0;
  uint64_t unpacked_bytes = 0;
  uint64_t checksum = 0;
};
static_assert(std::endian::native == std::endian::little && sizeof(FileHeader) == 40);

absl::Status WriteBlob(const fs::path& file, const Blob& blob) {
  RK_RETURN_IF_ERROR(CreatePrivate(file));
  const FileHeader header{kMagic, kFormatVersion, blob.data.size(), blob.size, blob.checksum};
  std::ofstream out(file, std::ios::binary);
  out.write(reinterpret_cast<const char*>(&header), sizeof header) << blob.data;
  out.close();
  return out ? Sync(file) : Unavailable("{}", std::generic_category().message(errno));
}

absl::StatusOr<Blob> ReadBlob(const fs::path& file) {
  std::error_code error;
  const uintmax_t size = fs::file_size(file, error);
  if (error) return NotFound("{}", error.message());
  std::ifstream in(file, std::ios::binary);
  if (!in) return NotFound("{}", std::generic_category().message(errno));
  FileHeader header;
  in.read(reinterpret_cast<char*>(&header), sizeof header);
  if (header.magic != kMagic) return Invalid("it is no recording; `realmctl record` makes one");
  if (!in) return Damaged("it is cut short, at {} bytes", size);
  if (header.version != kFormatVersion) {
    return Refused("it is of format version {}, and this release reads version {}; use a newer one",
                   header.version, kFormatVersion);
  }
  if (header.unpacked_bytes > limits::kMaxRecordingBytes ||
      header.data_bytes > header.unpacked_bytes)
    return Damaged("it is damaged: its sizes make no sense");
  if (const uint64_t whole = sizeof header + header.data_bytes; size != whole) {
    return Damaged("it is {}: it has {} bytes, and should have {}",
                   size < whole ? "cut short" : "damaged", size, whole);
  }
  Blob blob{.size = header.unpacked_bytes, .checksum = header.checksum};
  blob.data.resize(header.data_bytes);
  if (!in.read(blob.data.data(), std::ssize(blob.data))) return Unavailable("it cannot be read");
  return blob;
}

absl::Status Decode(const fs::path& file, proto::Recording& recording) {
  RK_ASSIGN_OR_RETURN(const Blob blob, ReadBlob(file));
  std::string bytes;
  RK_RETURN_IF_ERROR(Within("it is damaged", blob.Unpack(bytes)));
  if (!recording.ParseFromString(bytes)) return Damaged("it is damaged: it does not parse");
  return absl::OkStatus();
}

}  // namespace

absl::Status WriteRecording(const fs::path& file, std::string_view recording) {
  const fs::path draft = WithSuffix(file, fmt::format(".{}.part", getpid()).c_str());
  absl::Status status = WriteBlob(draft, Blob::Pack(DungeonId::kNone, recording));
  std::error_code error;
  if (status.ok()) fs::rename(draft, file, error);
  if (error) status = Unavailable("{}", error.message());
  if (!status.ok()) fs::remove(draft, error);
  return Within("cannot write " + file.string(), status);
}

absl::Status ReadRecording(const fs::path& file, proto::Recording& recording) {
  return Within(file.string(), Decode(file, recording));
}

}  // namespace realmkeep
