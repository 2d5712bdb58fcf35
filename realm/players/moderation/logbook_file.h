#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "proto/moderation.pb.h"
#include "realm/store/sqlite.h"

namespace realmkeep::players {

using proto::admin::ChatLine;
using proto::admin::Deed;
using proto::admin::Report;

std::filesystem::path LogbookFileOf(const std::filesystem::path& world);

// The chat log, the reports, and the record of what admins did. They are kept apart from the saved
// state, so that no backup holds speech past its time, and no restore unsays what was done. Each
// call waits for the disk. For one thread at a time.
class LogbookFile {
 public:
  // A report or a deed takes the place of the one with its number.
  struct Entries {
    bool empty() const { return chat.empty() && reports.empty() && deeds.empty(); }

    std::vector<ChatLine> chat;
    std::vector<Report> reports;
    std::vector<Deed> deeds;
  };

  // Makes the file if there is none.
  static absl::StatusOr<LogbookFile> Open(const std::filesystem::path& file);
  static absl::StatusOr<LogbookFile> OpenToRead(const std::filesystem::path& file);

  // All or none.
  absl::Status Add(const Entries& entries);
  // Erases the speech and the closed reports from before then. Deeds are kept for good.
  absl::Status Prune(int64_t oldest_ms);

  // The last `most` of one name, or with none of all, the oldest first.
  absl::StatusOr<std::vector<ChatLine>> Chat(std::string_view speaker, uint64_t most);
  absl::StatusOr<std::vector<Deed>> Deeds(std::string_view who, uint64_t most);
  absl::StatusOr<std::vector<Report>> Reports(bool closed_too);

  // The highest numbers that have ever been written.
  absl::StatusOr<uint64_t> LastReport();
  absl::StatusOr<uint64_t> LastDeed();

 private:
  LogbookFile(std::filesystem::path path, std::unique_ptr<sqlite::Connection> file)
      : path_(std::move(path)), file_(std::move(file)) {}

  static absl::StatusOr<LogbookFile> Connect(const std::filesystem::path& file,
                                             sqlite::Connection::Mode mode);
  template <class Entry>
  absl::StatusOr<std::vector<Entry>> Select(
      const char* sql, std::initializer_list<sqlite::Connection::Value> parameters);

  std::filesystem::path path_;
  std::unique_ptr<sqlite::Connection> file_;
};

}  // namespace realmkeep::players
