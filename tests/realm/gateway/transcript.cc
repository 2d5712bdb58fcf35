#include "tests/realm/gateway/transcript.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <string_view>
#include <utility>

#include "base/check.h"

namespace realmkeep::gateway {
namespace {

// What follows the end of the zlib stream stays as it is.
std::string Inflate(std::string_view packed) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size())};
  RK_CHECK(inflateInit(&stream) == Z_OK);
  std::string plain;
  std::array<Bytef, 4096> piece{};
  int outcome = Z_OK;
  while (outcome == Z_OK) {
    stream.next_out = piece.data();
    stream.avail_out = piece.size();
    outcome = inflate(&stream, Z_SYNC_FLUSH);
    plain.append(piece.begin(), piece.end() - stream.avail_out);
  }
  RK_CHECK(outcome == Z_STREAM_END || outcome == Z_BUF_ERROR);
  plain += packed.substr(packed.size() - stream.avail_in);
  inflateEnd(&stream);
  return plain;
}

}  // namespace

Transcript Transcript::Of(std::string output) {
  Transcript transcript;
  for (size_t at = 0; at < output.size();) {
    if (output[at] != '\xff') {
      if (output.compare(at, 2, "\r\n") != 0) transcript.text += output[at];
      ++at;
    } else if (const char verb = output.at(at + 1); verb == '\xf9' || verb == '\xef') {
      transcript.text += verb == '\xf9' ? "<GA>" : "<EOR>";
      at += 2;
    } else if (verb != '\xfa') {
      transcript.commands.push_back({verb, output.at(at + 2)});
      at += 3;
    } else {
      const size_t end = output.find("\xff\xf0", at);
      RK_CHECK(end != output.npos);
      const std::string said = output.substr(at + 1, end - at - 1);
      at = end + 2;
      if (said == "\xfa\x56") output = Inflate(output.substr(std::exchange(at, 0)));
      said[1] == '\xc9' ? transcript.gmcp.push_back(said.substr(2))
                        : transcript.commands.push_back(said);
    }
  }
  return transcript;
}

}  // namespace realmkeep::gateway
