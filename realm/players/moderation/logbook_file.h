#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "realm/players/moderation/logbook_store.h"
#include "realm/store/sqlite.h"

namespace realmkeep::players {

std::filesystem::path LogbookFileOf(const std::filesystem::path& world);

// The logbook of one machine, in an SQLite file.
class LogbookFile final : public LogbookStore {
 public:
  // Makes the file if there is none.
  static absl::StatusOr<LogbookFile> Open(const std::filesystem::path& file);
  static absl::StatusOr<LogbookFile> OpenToRead(const std::filesystem::path& file);

  absl::Status Add(const Entries& entries) override;
  absl::Status Prune(int64_t oldest_ms) override;
  absl::StatusOr<std::vector<ChatLine>> Chat(std::string_view speaker, uint64_t most) override;
  absl::StatusOr<std::vector<Deed>> Deeds(std::string_view who, uint64_t most) override;
  absl::StatusOr<std::vector<Report>> Reports(bool closed_too) override;
  absl::StatusOr<uint64_t> LastDeed() override;

  // The highest number that has ever been written.
  absl::StatusOr<uint64_t> LastReport();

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
