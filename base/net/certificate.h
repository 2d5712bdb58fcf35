#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>

namespace realmkeep::net {

struct TlsContext;

// A server's certificate and its key, as two PEM files have them. A thread of its own watches the
// files, and takes up a new pair once that is whole and fits. The log tells of each change. Any
// thread may use it.
class Certificate {
 public:
  static absl::StatusOr<std::shared_ptr<Certificate>> Watch(
      const std::filesystem::path& chain, const std::filesystem::path& private_key);
  // Whether a renewal with these files would be taken up.
  static absl::Status Check(const std::filesystem::path& chain,
                            const std::filesystem::path& private_key);
  virtual ~Certificate() = default;

  // For a new connection. It never waits for a file.
  virtual std::shared_ptr<TlsContext> Latest() const = 0;
};

}  // namespace realmkeep::net
