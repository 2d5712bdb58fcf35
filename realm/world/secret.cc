#include "realm/world/secret.h"

#include <cstdlib>
#include <system_error>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "realm/world/source/decode.h"
#include "realm/world/source/files.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<std::string> ReadOneLine(const fs::path& file) {
  RK_ASSIGN_OR_RETURN(std::string bytes, source::ReadBytes(file, limits::kMaxSecretFileBytes));
  auto [text, fault] = source::Decode(std::move(bytes));
  // The fault could quote a part of the secret.
  if (!fault.empty()) return Invalid("it is not text; save it as UTF-8");
  while (text.ends_with('\n')) text.pop_back();
  if (text.find_first_not_of(" \t") == text.npos) return Invalid("it is empty");
  if (text.find('\n') != text.npos) return Invalid("it has more than one line");
  return text;
}

}  // namespace

absl::StatusOr<std::string> ReadSecret(const fs::path& file) {
  absl::StatusOr<std::string> secret = ReadOneLine(file);
  RK_RETURN_IF_ERROR(Within("cannot read a secret from " + file.string(), secret.status()));
  return secret;
}

std::optional<std::string> ExposureOf(const fs::path& file) {
  std::error_code error;
  const fs::perms mode = fs::status(file, error).permissions();
  if (error || (mode & fs::perms::others_read) == fs::perms::none) return std::nullopt;
  return fmt::format("every user can read the secret in {}; `chmod o-r` it", file.string());
}

bool HoldsPassword(std::string_view connection) {
  constexpr std::string_view kKey = "password";
  for (size_t at = connection.find(kKey); at != connection.npos;
       at = connection.find(kKey, at + 1)) {
    const size_t next = connection.find_first_not_of(" \t\n", at + kKey.size());
    if (next != connection.npos && connection[next] == '=') return true;
  }
  const size_t scheme = connection.find("://");
  if (scheme == connection.npos) return false;
  const std::string_view rest = connection.substr(scheme + 3);
  const size_t user_end = rest.find_first_of("@/");
  return user_end != rest.npos && rest[user_end] == '@' && rest.find(':') < user_end;
}

std::optional<fs::path> FindCredential(std::string_view name) {
  const char* const folder = std::getenv("CREDENTIALS_DIRECTORY");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  fs::path file = fs::path(folder) / name;
  // One that is there but out of reach counts, so that reading it fails aloud.
  std::error_code ignored;
  if (fs::symlink_status(file, ignored).type() == fs::file_type::not_found) return std::nullopt;
  return file;
}

}  // namespace realmkeep
