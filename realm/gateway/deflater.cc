#include "realm/gateway/deflater.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>

namespace realmkeep::gateway {
namespace {

// About 38 KiB in all, where zlib's defaults take 262. The window still holds the last map.
constexpr int kWindowBits = 12;
constexpr int kMemoryLevel = 5;

}  // namespace

std::unique_ptr<Deflater> Deflater::Make() {
  std::unique_ptr<Deflater> made(new Deflater());
  const int outcome = deflateInit2(made->stream_.get(), Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                   kWindowBits, kMemoryLevel, Z_DEFAULT_STRATEGY);
  if (outcome != Z_OK) return nullptr;
  return made;
}

Deflater::Deflater() : stream_(std::make_unique<z_stream>()) {}
Deflater::~Deflater() { deflateEnd(stream_.get()); }

std::string Deflater::Pack(std::string_view bytes) {
  return bytes.empty() ? "" : Deflate(bytes, Z_SYNC_FLUSH);
}

std::string Deflater::Finish(std::string_view bytes) { return Deflate(bytes, Z_FINISH); }

std::string Deflater::Deflate(std::string_view bytes, int flush) {
  stream_->next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream_->avail_in = static_cast<uInt>(bytes.size());
  std::string packed;
  std::array<Bytef, 4096> piece{};
  do {
    stream_->next_out = piece.data();
    stream_->avail_out = piece.size();
    deflate(stream_.get(), flush);
    packed.append(piece.begin(), piece.end() - stream_->avail_out);
  } while (stream_->avail_out == 0);
  return packed;
}

}  // namespace realmkeep::gateway
