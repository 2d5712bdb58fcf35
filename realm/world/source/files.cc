#include "realm/world/source/files.h"

#include <absl/strings/ascii.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/limits.h"
#include "base/media_type.h"
#include "base/status.h"
#include "base/text.h"
#include "realm/world/source/decode.h"

namespace realmkeep::source {
namespace {

namespace fs = std::filesystem;

// A folder that waits to be listed.
struct Folder {
  std::string path;
  // The real paths of the folders that led here.
  std::vector<fs::path> trail;
};

bool Encloses(const fs::path& outer, const fs::path& inner) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

}  // namespace

absl::StatusOr<std::string> ReadBytes(const fs::path& path, size_t most) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) return NotFound("{}", error.message());
  // Opening a pipe or a device could wait for ever.
  if (!fs::is_regular_file(status)) return Invalid("it is not a regular file");
  const uintmax_t size = fs::file_size(path, error);
  if (error) return NotFound("{}", error.message());
  if (size > most) {
    return Invalid("its size of {} bytes is past the limit of {}", size, most);
  }
  std::ifstream stream(path, std::ios::binary);
  std::string bytes(size, '\0');
  stream.read(bytes.data(), static_cast<std::streamsize>(size));
  if (!stream && !stream.eof()) return Refused("{}", std::generic_category().message(errno));
  bytes.resize(stream.gcount());
  return bytes;
}

Files::Files(fs::path directory, Report& report)
    : directory_(std::move(directory)), report_(report) {}

std::optional<File> Files::Read(const std::string& path, std::optional<Location> mention) {
  const Location start = StartOf(path);
  if (texts_ != nullptr) {
    if (Exists(path)) return File{path, texts_->at(path), start};
    report_.Error(mention.value_or(start), "there is no file {}", Quoted(path));
    return std::nullopt;
  }
  // The path is saved with the dungeon, and an escape in a file can spell any byte.
  absl::StatusOr<std::string> bytes =
      mention && Printable(path) != path
          ? Invalid("a path must be UTF-8 without control characters")
          : ReadBytes(directory_ / path, limits::kMaxFileBytes);
  if (!bytes.ok()) {
    report_.Error(mention.value_or(start), "cannot read {}: {}", Quoted(path),
                  MessageOf(bytes.status()));
    return std::nullopt;
  }
  Decoded decoded = Decode(*std::move(bytes));
  if (!decoded.fault.empty()) {
    report_.Error(start.After(decoded.text), "{}; save the file as UTF-8", decoded.fault);
    return std::nullopt;
  }
  paths_.push_back(path);
  if (copies_ != nullptr) (*copies_)[path] = decoded.text;
  digest_ = XXH3_64bits_withSeed(decoded.text.data(), decoded.text.size(), digest_);
  return File{path, std::move(decoded.text), start};
}

std::string Files::Resolve(const File& from, std::string reference) const {
  std::ranges::replace(reference, '\\', '/');
  const fs::path written = fs::path(from.path).parent_path() / reference;
  const fs::path tidy = written.lexically_normal();
  // The two differ only where ".." steps out of a linked folder.
  std::error_code ignored;
  const bool only_as_written =
      !fs::exists(directory_ / tidy, ignored) && fs::exists(directory_ / written, ignored);
  return (only_as_written ? written : tidy).string();
}

std::string Files::FindImage(const File& from, const std::string& reference, Location mention) {
  std::string path = Resolve(from, reference);
  std::error_code ignored;
  if (!MediaTypeOf(path).starts_with("image/") || Printable(path) != path ||
      !fs::is_regular_file(directory_ / path, ignored)) {
    return "";
  }
  if (!LiesWithin(path, ".")) {
    report_.Warn(mention,
                 "anyone may fetch the image {}, though it is outside the world, at {}; copy it "
                 "into the world",
                 Quoted(reference), fs::canonical(directory_ / path, ignored).string());
  }
  images_.insert(path);
  return path;
}

std::vector<std::string> Files::List(const std::string& folder,
                                     const std::vector<std::string_view>& extensions) {
  std::vector<std::string> found;
  if (texts_ != nullptr) {
    for (const auto& [path, text] : *texts_) {
      if (path.starts_with(folder + "/") && std::ranges::count(extensions, ExtensionOf(path)) > 0) {
        found.push_back(path);
      }
    }
    return found;
  }
  if (!Exists(folder)) return {};
  std::error_code ignored;
  size_t entries = 0;
  for (std::vector<Folder> waiting{{folder}}; !waiting.empty();) {
    auto [path, trail] = std::move(waiting.back());
    waiting.pop_back();
    const fs::path real = fs::canonical(directory_ / path, ignored);
    const auto loops = [&](const fs::path& earlier) { return Encloses(real, earlier); };
    if (!real.empty() && std::ranges::any_of(trail, loops)) continue;
    trail.push_back(real);

    std::error_code error;
    for (fs::directory_iterator entry(directory_ / path, error), end; entry != end;
         entry.increment(error)) {
      if (++entries > limits::kMaxFolderEntries) {
        report_.Error(StartOf(folder), "this folder holds more entries than the limit of {}",
                      limits::kMaxFolderEntries);
        return {};
      }
      const std::string name = entry->path().filename().string();
      if (name.starts_with('.')) continue;
      if (entry->is_directory(ignored)) {
        waiting.push_back({fmt::format("{}/{}", path, name), trail});
      } else if (std::ranges::find(extensions, ExtensionOf(name)) != extensions.end()) {
        found.push_back(fmt::format("{}/{}", path, name));
      }
    }
    if (error) report_.Error(StartOf(path), "cannot list this folder: {}", error.message());
  }
  std::ranges::sort(found);
  return found;
}

std::vector<std::string> Files::ListOne(const fs::path& folder,
                                        const std::vector<std::string_view>& extensions) const {
  std::vector<std::string> found;
  std::error_code error;
  for (fs::directory_iterator entry(directory_ / folder / ".", error), end; entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!name.starts_with('.') && std::ranges::count(extensions, ExtensionOf(name)) > 0) {
      found.push_back((folder / name).string());
    }
  }
  std::ranges::sort(found);
  return found;
}

bool Files::Exists(const std::string& path) const {
  if (texts_ != nullptr) return texts_->contains(path);
  std::error_code ignored;
  return fs::symlink_status(directory_ / path, ignored).type() != fs::file_type::not_found;
}

bool Files::AreSame(const std::string& a, const std::string& b) const {
  std::error_code ignored;
  return fs::equivalent(directory_ / a, directory_ / b, ignored);
}

bool Files::LiesWithin(const std::string& path, std::string_view folder) const {
  std::error_code ignored;
  const fs::path outer = fs::canonical(directory_ / folder, ignored);
  return !outer.empty() && Encloses(outer, fs::canonical(directory_ / path, ignored));
}

Location Files::StartOf(const std::string& path) {
  return report_.StartOf((directory_ / path).string());
}

std::string ExtensionOf(const std::string& path) {
  return absl::AsciiStrToLower(fs::path(path).extension().string());
}

}  // namespace realmkeep::source
