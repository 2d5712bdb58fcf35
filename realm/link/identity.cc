#include "realm/link/identity.h"

#include <absl/strings/escaping.h>
#include <fcntl.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <tuple>

#include "base/check.h"
#include "base/status.h"
#include "dungeon/objects/character.h"
#include "proto/id_bytes.h"
#include "proto/serialized.h"
#include "realm/store/records.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::links {
namespace {

namespace fs = std::filesystem;

static_assert(kKeyBytes == crypto_sign_SEEDBYTES);
static_assert(kKeyBytes == crypto_sign_PUBLICKEYBYTES);

const uint8_t* BytesOf(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

proto::Record IdentityRecord(const char* key, const std::string& value) {
  proto::Record record;
  record.set_kind(proto::Record::IDENTITY);
  record.set_key(key);
  record.set_value(value);
  return record;
}

fs::path KeyFileOf(const fs::path& world) { return world / "state" / "identity.key"; }

// What root makes must be the daemon's. Any other user's is already, so a failure does not matter.
void GiveToOwnerOfFolder(const fs::path& path) {
  struct stat folder{};
  if (stat(path.parent_path().c_str(), &folder) == 0)
    std::ignore = lchown(path.c_str(), folder.st_uid, folder.st_gid);
}

// The file appears whole or not at all, and never takes the place of another.
bool WriteNewFile(const fs::path& file, const std::string& text) {
  std::string draft = file.string() + ".XXXXXX";
  const int descriptor = mkostemp(draft.data(), O_CLOEXEC);
  if (descriptor < 0) return false;
  GiveToOwnerOfFolder(draft);
  const bool is_there = write(descriptor, text.data(), text.size()) == std::ssize(text) &&
                        fsync(descriptor) == 0 &&
                        (link(draft.c_str(), file.c_str()) == 0 || errno == EEXIST);
  const int error = errno;
  close(descriptor);
  unlink(draft.c_str());
  errno = error;
  return is_there;
}

}  // namespace

std::string RandomSecret(size_t bytes) {
  RK_CHECK(sodium_init() >= 0);
  std::string secret(bytes, '\0');
  randombytes_buf(secret.data(), secret.size());
  return secret;
}

std::string PublicKeyOf(std::string_view secret) {
  RK_CHECK(secret.size() == kKeyBytes && sodium_init() >= 0);
  std::array<uint8_t, crypto_sign_PUBLICKEYBYTES> key{};
  std::array<uint8_t, crypto_sign_SECRETKEYBYTES> unused{};
  crypto_sign_seed_keypair(key.data(), unused.data(), BytesOf(secret));
  return {key.begin(), key.end()};
}

std::string DigestOf(std::string_view bytes) {
  std::array<uint8_t, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256(digest.data(), BytesOf(bytes), bytes.size());
  return {digest.begin(), digest.end()};
}

std::string Hex(std::string_view bytes) {
  return absl::BytesToHexString({bytes.data(), bytes.size()});
}

ObjectId VisitorId(std::string_view home, ObjectId at_home) {
  const auto [high, low] =
      IdFromBytes(DigestOf(std::string(home) + IdToBytes(at_home)).substr(0, 16));
  if (IsCharacter(at_home)) {
    constexpr uint32_t kFarBoot = 1 << 27;
    return ObjectId::Mint(kBirthplaceOfCharacters, kFarBoot | high % kFarBoot, low >> 16);
  }
  // A UUID of version 5, which the realm treats as it does an authored id.
  return {(high & ~uint64_t{0xF000}) | 0x5000, low >> 2 | uint64_t{1} << 63};
}

absl::StatusOr<std::string> SavedSecret(const SavedRealm& saved) {
  std::string secret;
  RK_RETURN_IF_ERROR(saved.VisitRecords(proto::Record::IDENTITY, [&](const proto::Record& record) {
    if (record.key() == RecordOfSecret("").key()) secret = record.value();
    return absl::OkStatus();
  }));
  if (!secret.empty() && secret.size() != kKeyBytes) return Damaged("the realm's key is no key");
  return secret;
}

proto::Record RecordOfSecret(const std::string& secret) { return IdentityRecord("secret", secret); }

proto::Record RecordOfRestore() { return IdentityRecord("restored", ""); }

absl::Status SaveSecret(Store& store, const std::string& secret) {
  const proto::Record record = RecordOfSecret(secret);
  return store.Append({.records = {{KeyOf(record), PackRecord(record)}}});
}

absl::Status MarkRestored(Store& store, uint32_t boot) {
  proto::RealmCommit commit;
  {
    RK_ASSIGN_OR_RETURN(const SavedRealm backup, SavedRealm::Open(store));
    commit.set_boot(std::max(boot, backup.realm().boot()));
  }
  const proto::Record record = RecordOfRestore();
  return store.Append({.journal = {Blob::Pack(kRealmStream, Serialized(commit))},
                       .records = {{KeyOf(record), PackRecord(record)}}});
}

absl::StatusOr<std::string> ReadKeyFile(const fs::path& world) {
  const fs::path file = KeyFileOf(world);
  if (std::error_code ignored; !fs::exists(file, ignored)) return "";
  std::string text;
  if (!(std::ifstream(file) >> text)) return Unavailable("cannot read {}", file.string());
  if (text.size() != 2 * kKeyBytes || text.find_first_not_of("0123456789abcdef") != text.npos)
    return Invalid("{} holds no key; remove it, and a new one is made if need be", file.string());
  return absl::HexStringToBytes(text);
}

absl::StatusOr<std::string> ProvideKeyFile(const fs::path& world) {
  RK_ASSIGN_OR_RETURN(std::string secret, ReadKeyFile(world));
  if (!secret.empty()) return secret;
  const fs::path file = KeyFileOf(world);
  if (mkdir(file.parent_path().c_str(), S_IRWXU) == 0) GiveToOwnerOfFolder(file.parent_path());
  if (!WriteNewFile(file, Hex(RandomSecret(kKeyBytes)) + '\n'))
    return Unavailable("cannot write {}: {}", file.string(),
                       std::generic_category().message(errno));
  return ReadKeyFile(world);
}

}  // namespace realmkeep::links
