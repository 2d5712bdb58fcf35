#pragma once

// A realm is known by an Ed25519 key. Both halves are 32 bytes.

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "proto/commit.pb.h"

namespace realmkeep {
class SavedRealm;
class Store;
}  // namespace realmkeep

namespace realmkeep::links {

inline constexpr size_t kKeyBytes = 32;

std::string RandomSecret(size_t bytes);
std::string PublicKeyOf(std::string_view secret);
// For comparing secrets in a time that tells nothing of them.
std::string DigestOf(std::string_view bytes);

// As people see keys and tickets.
std::string Hex(std::string_view bytes);

// The id that the object `at_home`, of the realm with that key, has in every other realm. It is a
// digest, so it is the same on each visit, and no peer can choose it. A character's is that of a
// character, with a boot number that no realm reaches.
ObjectId VisitorId(std::string_view home, ObjectId at_home);

// The secret key is a record of the saved state, and so is in every backup. Empty if there is none.
absl::StatusOr<std::string> SavedSecret(const SavedRealm& saved);
proto::Record RecordOfSecret(const std::string& secret);
proto::Record RecordOfRestore();

// These two are for a store that no realm is running on. The second has the next boot know that it
// is of a backup, which has taken the place of a state with that boot number.
absl::Status SaveSecret(Store& store, const std::string& secret);
absl::Status MarkRestored(Store& store, uint32_t boot);

// It is also in state/identity.key, which counts only while there is no such record: before the
// first boot, or after the restore of a backup that is older than the key. Empty if there is none.
absl::StatusOr<std::string> ReadKeyFile(const std::filesystem::path& world);
// The same, but it writes a new key if there is none.
absl::StatusOr<std::string> ProvideKeyFile(const std::filesystem::path& world);

}  // namespace realmkeep::links
