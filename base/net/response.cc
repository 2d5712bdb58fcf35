#include "base/net/response.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <system_error>
#include <utility>

#include "base/status.h"

namespace realmkeep::net {

struct OpenFile {
  explicit OpenFile(const std::filesystem::path& path)
      // Opening a pipe could wait for ever.
      : descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor >= 0) close(descriptor);
  }

  const int descriptor;
  uint64_t size = 0;
};

namespace {

constexpr uint64_t kPieceBytes = 32 << 10;

std::string TagOf(std::string_view bytes) {
  return fmt::format("\"{:016x}\"", XXH3_64bits(bytes.data(), bytes.size()));
}

std::optional<uint64_t> ParseOffset(std::string_view digits) {
  uint64_t offset = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), offset);
  return end == digits.end() && error == std::errc() ? std::optional(offset) : std::nullopt;
}

}  // namespace

WebReply WebReply::Tagged(std::string_view media_type, std::string bytes) {
  std::string etag = TagOf(bytes);
  return {200, media_type, std::make_shared<std::string>(std::move(bytes)), std::move(etag)};
}

absl::StatusOr<WebReply> WebReply::File(std::string_view media_type,
                                        const std::filesystem::path& path, size_t most_bytes) {
  const auto file = std::make_shared<OpenFile>(path);
  struct stat facts = {};
  if (file->descriptor < 0 || fstat(file->descriptor, &facts) != 0) {
    return NotFound("{}", std::generic_category().message(errno));
  }
  if (!S_ISREG(facts.st_mode)) return Invalid("it is not a regular file");
  file->size = facts.st_size;
  if (file->size > most_bytes) {
    return Invalid("its size of {} bytes is past the limit of {}", file->size, most_bytes);
  }
  // Every write moves a file's ctime, and no tool can set that back.
  const std::string version = fmt::format("{} {} {} {}", facts.st_ino, facts.st_size,
                                          facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
  return WebReply{200, media_type, nullptr, TagOf(version), file};
}

Response::Response(WebReply reply, const Wishes& wishes)
    : reply_(std::move(reply)),
      headers_(reply_.headers),
      end_(reply_.file ? reply_.file->size : reply_.body->size()) {
  if (const std::string& etag = reply_.etag; !etag.empty()) {
    headers_ += fmt::format("ETag: {}\r\nAccept-Ranges: bytes\r\n", etag);
    // It is a list, and a proxy may have put W/ before a tag.
    if (wishes.if_none_match == "*" || wishes.if_none_match.find(etag) != std::string_view::npos) {
      reply_.status = 304;
      end_ = 0;
      return;
    }
    if (!wishes.only_head && (wishes.if_range.empty() || wishes.if_range == etag)) {
      Narrow(wishes.range);
    }
  }
  headers_ +=
      fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n", reply_.media_type, end_ - begin_);
  if (wishes.only_head) end_ = 0;
}

// Understands one range, as "bytes=5-9", "bytes=5-" or "bytes=-5". HTTP lets it ignore the rest.
void Response::Narrow(std::string_view range) {
  constexpr std::string_view kUnit = "bytes=";
  const size_t dash = range.find('-');
  if (!range.starts_with(kUnit) || dash == std::string_view::npos) return;
  const std::string_view before = range.substr(kUnit.size(), dash - kUnit.size());
  const std::string_view after = range.substr(dash + 1);
  const std::optional<uint64_t> first = ParseOffset(before);
  const std::optional<uint64_t> last = after.empty() ? UINT64_MAX : ParseOffset(after);
  const bool is_suffix = before.empty() && !after.empty();
  if (!last || (!is_suffix && (!first || *first > *last))) return;

  const uint64_t size = end_;
  begin_ = first ? *first : size - std::min(*last, size);
  if (first && *last < size) end_ = *last + 1;
  if (begin_ < size) {
    reply_.status = 206;
    headers_ += fmt::format("Content-Range: bytes {}-{}/{}\r\n", begin_, end_ - 1, size);
  } else {
    reply_.status = 416;
    headers_ += fmt::format("Content-Range: bytes */{}\r\n", size);
    begin_ = end_;
  }
}

std::string Response::Next() {
  const uint64_t size = std::min(end_ - begin_, kPieceBytes);
  std::string piece = reply_.file ? std::string(size, '\0') : reply_.body->substr(begin_, size);
  if (reply_.file) {
    const ssize_t got =
        pread(reply_.file->descriptor, piece.data(), size, static_cast<off_t>(begin_));
    piece.resize(std::max<ssize_t>(got, 0));
  }
  begin_ += piece.size();
  return piece;
}

}  // namespace realmkeep::net
