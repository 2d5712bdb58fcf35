#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "realm/world/source/report.h"

namespace realmkeep::source {

// An authored file, decoded.
struct File {
  // Relative to the world directory, unless an author gave it as absolute.
  std::string path;
  std::string text;
  Location start;
};

// What files said, by their paths.
using Texts = std::map<std::string, std::string>;

// Reads the files of a world directory on one thread, and remembers which and what they said.
class Files {
 public:
  Files(std::filesystem::path directory, Report& report);

  // Read, List and Exists see these in place of a directory. They must outlive this.
  Files(const Texts& texts, Report& report) : report_(report), texts_(&texts) {}

  // Adds all that is read from now on to `texts`.
  void CopyTo(Texts& texts) { copies_ = &texts; }

  // Reads a regular file. If there is none, the error stands at `mention`, or else at its start.
  std::optional<File> Read(const std::string& path, std::optional<Location> mention = {});

  // The path that `reference` means when the file `from` says it.
  std::string Resolve(const File& from, std::string reference) const;

  // Likewise, if there is a file of a kind that browsers draw; else empty. It will be served, so
  // one that is outside the world gets a warning at `mention`.
  std::string FindImage(const File& from, const std::string& reference, Location mention);

  // The paths of the files below `folder` with one of these lower-case extensions, in any case;
  // sorted. It follows links that do not loop, and passes over hidden names.
  std::vector<std::string> List(const std::string& folder,
                                const std::vector<std::string_view>& extensions);

  // Likewise, but for one folder on the disk without those in it; "" is the world's own.
  std::vector<std::string> ListOne(const std::filesystem::path& folder,
                                   const std::vector<std::string_view>& extensions) const;

  // A link that leads nowhere counts, so that reading it is reported.
  bool Exists(const std::string& path) const;

  bool AreSame(const std::string& a, const std::string& b) const;

  // Whether `path` is below `folder`, once all links in both are followed.
  bool LiesWithin(const std::string& path, std::string_view folder) const;

  Location StartOf(const std::string& path);
  const std::filesystem::path& directory() const { return directory_; }
  bool is_on_disk() const { return texts_ == nullptr; }
  Report& report() { return report_; }

  // All that was read, in order, and a hash of its text.
  const std::vector<std::string>& paths() const { return paths_; }
  uint64_t digest() const { return digest_; }

  // All that were found.
  const std::set<std::string>& images() const { return images_; }

 private:
  std::filesystem::path directory_;
  Report& report_;
  const Texts* texts_ = nullptr;
  Texts* copies_ = nullptr;
  std::vector<std::string> paths_;
  uint64_t digest_ = 0;
  std::set<std::string> images_;
};

// Of a regular file of up to `most` bytes.
absl::StatusOr<std::string> ReadBytes(const std::filesystem::path& path, size_t most);

// In lower case, with the dot.
std::string ExtensionOf(const std::string& path);

}  // namespace realmkeep::source
