#include "base/net/tls.h"

#include <cerrno>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <sstream>
#include <system_error>
#include <thread>

#include "base/log.h"
#include "base/net/certificate.h"

namespace realmkeep::net {
namespace {

namespace fs = std::filesystem;

constexpr Milliseconds kLookGap{500};

// One PEM file, as it was when it was read.
struct Pem {
  static Pem Read(std::string_view what, const fs::path& path) {
    const auto failure = [&](std::string_view why) {
      return Pem{what, path, NotFound("cannot read the {} {}: {}", what, path.string(), why)};
    };
    // Opening a pipe could wait for ever.
    if (std::error_code error; !fs::is_regular_file(path, error))
      return failure(error ? error.message() : "it is not a regular file");
    const std::ifstream file(path, std::ios::binary);
    if (!file) return failure(std::generic_category().message(errno));
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return {what, path, bytes.str()};
  }

  // Has `use(bytes, error)` take it in.
  absl::Status Feed(const auto& use) const {
    RK_RETURN_IF_ERROR(bytes.status());
    Error error;
    if (!bytes->empty()) std::ignore = use(asio::buffer(*bytes), error);
    if (!bytes->empty() && !error) return absl::OkStatus();
    return Invalid("cannot use {} as the {}: {}", path.string(), what,
                   error ? error.message() : "it is empty");
  }

  bool operator==(const Pem& other) const { return bytes == other.bytes; }

  std::string_view what;
  fs::path path;
  absl::StatusOr<std::string> bytes;
};

struct PemPair {
  static PemPair Read(const fs::path& chain, const fs::path& key) {
    return {Pem::Read("certificate", chain), Pem::Read("private key", key)};
  }

  absl::StatusOr<std::shared_ptr<TlsContext>> MakeContext() const {
    auto made = std::make_shared<TlsContext>();
    ssl::context& tls = made->context;
    // In this order a key that does not fit is set aside, and so told from one that is broken.
    RK_RETURN_IF_ERROR(key.Feed([&](asio::const_buffer bytes, Error& error) {
      return tls.use_private_key(bytes, ssl::context::pem, error);
    }));
    RK_RETURN_IF_ERROR(chain.Feed([&](asio::const_buffer bytes, Error& error) {
      return tls.use_certificate_chain(bytes, error);
    }));
    if (SSL_CTX_check_private_key(tls.native_handle()) == 1) return made;
    return Invalid("{} is not the key of {}", key.path.string(), chain.path.string());
  }

  absl::StatusOr<std::shared_ptr<TlsContext>> MakeUnexpiredContext() const {
    RK_ASSIGN_OR_RETURN(std::shared_ptr<TlsContext> made, MakeContext());
    const X509* const own = SSL_CTX_get0_certificate(made->context.native_handle());
    if (X509_cmp_current_time(X509_get0_notAfter(own)) > 0) return made;
    return Invalid("the certificate in {} has expired", chain.path.string());
  }

  bool operator==(const PemPair&) const = default;

  Pem chain;
  Pem key;
};

class WatchedCertificate final : public Certificate {
 public:
  WatchedCertificate(PemPair files, std::shared_ptr<TlsContext> context)
      : latest_(std::move(context)), thread_(&WatchedCertificate::Run, this, std::move(files)) {}

  ~WatchedCertificate() override {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    stop_.notify_one();
    thread_.join();
  }

  std::shared_ptr<TlsContext> Latest() const override {
    const std::lock_guard lock(mutex_);
    return latest_;
  }

 private:
  // A renewal writes one file after the other, so they are judged only once they have settled.
  void Run(PemPair judged) {
    for (PemPair before = judged; Rest();) {
      const PemPair now = PemPair::Read(judged.chain.path, judged.key.path);
      if (std::exchange(before, now) != now || now == judged) continue;
      judged = now;
      TakeUp(now);
    }
  }

  // False when it is time to stop.
  bool Rest() {
    std::unique_lock lock(mutex_);
    return !stop_.wait_for(lock, kLookGap, [this] { return stopping_; });
  }

  void TakeUp(const PemPair& files) {
    absl::StatusOr<std::shared_ptr<TlsContext>> context = files.MakeUnexpiredContext();
    if (!context.ok()) {
      return Log(Severity::kWarning, "the old certificate stays in use: {}",
                 MessageOf(context.status()));
    }
    {
      const std::lock_guard lock(mutex_);
      latest_.swap(*context);
    }
    Log(Severity::kInfo, "the new certificate in {} is in use", files.chain.path.string());
  }

  mutable std::mutex mutex_;
  std::condition_variable stop_;
  bool stopping_ = false;
  std::shared_ptr<TlsContext> latest_;
  std::thread thread_;
};

}  // namespace

TlsContext::TlsContext() {
  context.set_options(ssl::context::no_tlsv1 | ssl::context::no_tlsv1_1 | SSL_OP_NO_RENEGOTIATION);
  // Or OpenSSL would ask at the terminal for the passphrase of a key.
  context.set_password_callback(
      [](size_t, ssl::context::password_purpose) { return std::string(); });
}

absl::StatusOr<std::shared_ptr<TlsContext>> Trusting(const fs::path& authorities) {
  auto made = std::make_shared<TlsContext>();
  ssl::context& tls = made->context;
  tls.set_verify_mode(ssl::verify_peer);
  if (authorities.empty()) {
    tls.set_default_verify_paths();
    return made;
  }
  RK_RETURN_IF_ERROR(
      Pem::Read("authorities", authorities).Feed([&](asio::const_buffer bytes, Error& error) {
        return tls.add_certificate_authority(bytes, error);
      }));
  return made;
}

absl::Status Certificate::Check(const fs::path& chain, const fs::path& private_key) {
  return PemPair::Read(chain, private_key).MakeUnexpiredContext().status();
}

absl::StatusOr<std::shared_ptr<Certificate>> Certificate::Watch(const fs::path& chain,
                                                                const fs::path& private_key) {
  PemPair files = PemPair::Read(chain, private_key);
  RK_RETURN_IF_ERROR(files.chain.bytes.status());
  RK_ASSIGN_OR_RETURN(std::shared_ptr<TlsContext> context, files.MakeContext());
  try {
    return std::make_shared<WatchedCertificate>(std::move(files), std::move(context));
  } catch (const std::system_error& error) {
    return Unavailable("cannot start a thread to watch the certificate: {}", error.what());
  }
}

}  // namespace realmkeep::net
