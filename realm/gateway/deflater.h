#pragma once

#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace realmkeep::gateway {

// One zlib stream, with a window small enough for every connection to have its own.
class Deflater {
 public:
  // Null if there is no memory for it.
  static std::unique_ptr<Deflater> Make();
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater();

  // The other end can unpack all of `bytes` from the result.
  std::string Pack(std::string_view bytes);
  // Likewise, and ends the stream.
  std::string Finish(std::string_view bytes);

 private:
  Deflater();
  std::string Deflate(std::string_view bytes, int flush);

  const std::unique_ptr<z_stream_s> stream_;
};

}  // namespace realmkeep::gateway
