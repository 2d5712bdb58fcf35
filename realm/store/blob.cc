#include "realm/store/blob.h"

#include <xxhash.h>
#include <zstd.h>

#include <memory>

#include "base/check.h"
#include "base/status.h"

namespace realmkeep {
namespace {

constexpr size_t kSmallestCompressedBytes = 512;
constexpr int kCompressionLevel = 1;

// Seeded, so that a sound blob under the wrong stream or size fails too.
uint64_t ChecksumOf(const Blob& blob) {
  const uint64_t seed = uint64_t{static_cast<uint32_t>(blob.stream)} << 32 ^ blob.size;
  return XXH3_64bits_withSeed(blob.data.data(), blob.data.size(), seed);
}

}  // namespace

Blob Blob::Pack(DungeonId stream, std::string_view commits) {
  Blob blob{.stream = stream, .size = commits.size()};
  if (commits.size() >= kSmallestCompressedBytes) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(
        ZSTD_createCCtx(), ZSTD_freeCCtx);
    // With less room than the input, zstd succeeds only if it saves something.
    const size_t room = commits.size() - 1;
    const auto packed = std::make_unique_for_overwrite<char[]>(room);
    const size_t size = ZSTD_compressCCtx(context.get(), packed.get(), room, commits.data(),
                                          commits.size(), kCompressionLevel);
    if (ZSTD_isError(size) == 0) blob.data.assign(packed.get(), size);
  }
  if (blob.data.empty()) blob.data = commits;
  RK_CHECK(blob.data.size() <= blob.size);
  blob.checksum = ChecksumOf(blob);
  return blob;
}

absl::Status Blob::Unpack(std::string& commits) const {
  if (checksum != ChecksumOf(*this)) return Damaged("a checksum does not match");
  if (data.size() == size) {
    commits += data;
    return absl::OkStatus();
  }
  const size_t start = commits.size();
  commits.resize(start + size);
  if (ZSTD_decompress(&commits[start], size, data.data(), data.size()) != size) {
    return Damaged("a blob does not decompress");
  }
  return absl::OkStatus();
}

}  // namespace realmkeep
