#include "realm/world/tiled/tile_data.h"

#include <absl/strings/escaping.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/limits.h"
#include "base/status.h"

namespace realmkeep::tiled {
namespace {

using source::Quoted;
using Gids = std::vector<uint32_t>;

constexpr size_t kGidBytes = sizeof(uint32_t);

absl::Status Overlong(size_t size) {
  return Invalid(
      "the tile data decompresses past the limit of {} bytes that its width and height set", size);
}

// Reads zlib and gzip alike.
absl::StatusOr<std::string> Inflate(std::string packed, size_t size) {
  constexpr int kEitherHeader = MAX_WBITS + 32;
  std::string bytes(size + 1, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  int result = inflateInit2(&stream, kEitherHeader);
  if (result == Z_OK) result = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (stream.total_out > size) return Overlong(size);
  if (result != Z_STREAM_END) return Invalid("the compressed tile data is damaged or cut short");
  bytes.resize(stream.total_out);
  return bytes;
}

absl::StatusOr<std::string> Unzstd(const std::string& packed, size_t size) {
  std::string bytes(size, '\0');
  const size_t result = ZSTD_decompress(bytes.data(), size, packed.data(), packed.size());
  if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall) return Overlong(size);
  if (ZSTD_isError(result) != 0) return Invalid("the compressed tile data is damaged or cut short");
  bytes.resize(result);
  return bytes;
}

absl::StatusOr<Gids> FromBase64(const std::string& text, const std::string& compression,
                                size_t count) {
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes)) return Invalid("the tile data is not valid base64");
  if (compression == "zlib" || compression == "gzip") {
    RK_ASSIGN_OR_RETURN(bytes, Inflate(std::move(bytes), count * kGidBytes));
  } else if (compression == "zstd") {
    RK_ASSIGN_OR_RETURN(bytes, Unzstd(bytes, count * kGidBytes));
  } else if (!compression.empty()) {
    return Invalid("unknown compression {}; choose from zlib, gzip, zstd", Quoted(compression));
  }
  if (bytes.size() % kGidBytes != 0) return Invalid("the tile data ends in the middle of a tile");
  Gids gids(bytes.size() / kGidBytes);
  for (size_t i = 0; i < bytes.size(); ++i) {
    gids[i / kGidBytes] |= uint32_t{static_cast<uint8_t>(bytes[i])} << (i % kGidBytes * 8);
  }
  return gids;
}

// Takes a JSON array too. On failure, `text` starts with the culprit.
absl::StatusOr<Gids> FromCsv(std::string_view& text) {
  constexpr std::string_view kSeparators = ", \t\n\r[]";
  Gids gids;
  for (size_t start = 0; (start = text.find_first_not_of(kSeparators)) != std::string_view::npos;) {
    text.remove_prefix(start);
    const std::string_view word = text.substr(0, text.find_first_of(kSeparators));
    // Other tools than Tiled may write 7 as 7.0, and an id with its top flag set as negative.
    const std::string_view digits = word.substr(0, word.size() - (word.ends_with(".0") ? 2 : 0));
    int64_t gid = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), gid);
    if (error != std::errc() || end != digits.data() + digits.size() || gid < INT32_MIN ||
        gid > UINT32_MAX) {
      return Invalid("{} is not a tile id", Quoted(word));
    }
    gids.push_back(static_cast<uint32_t>(gid));
    text.remove_prefix(word.size());
  }
  return gids;
}

}  // namespace

std::optional<Gids> ReadTileData(const Fields& layer, const Fields& block, size_t count,
                                 source::Report& report) {
  source::Location where = block.Where("data");
  if (count > limits::kMaxDecompressedBytes / kGidBytes) {
    report.Error(block.node().where, "{} tiles are past the limit of {} decompressed bytes", count,
                 limits::kMaxDecompressedBytes);
    return std::nullopt;
  }
  const std::string text = block.Text("data");
  const std::string encoding = layer.Text("encoding");
  absl::StatusOr<Gids> gids;
  if (encoding.empty() || encoding == "csv" || text.starts_with('[')) {
    std::string_view rest = text;
    gids = FromCsv(rest);
    if (!gids.ok())
      where = where.After(std::string_view(text).substr(0, text.size() - rest.size()));
  } else if (encoding == "base64") {
    gids = FromBase64(text, layer.Text("compression"), count);
  } else {
    where = layer.Where("encoding");
    gids = Invalid("unknown encoding {}; choose from csv, base64", Quoted(encoding));
  }
  if (!gids.ok()) {
    report.Error(where, "{}", MessageOf(gids.status()));
  } else if (gids->size() != count) {
    report.Error(where, "the tile data holds {} tiles, but its width and height call for {}",
                 gids->size(), count);
  } else {
    return *std::move(gids);
  }
  return std::nullopt;
}

}  // namespace realmkeep::tiled
