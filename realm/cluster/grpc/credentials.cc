#include "realm/cluster/grpc/credentials.h"

#include <grpc/support/log.h>
#include <grpcpp/security/tls_credentials_options.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <chrono>
#include <cstdio>
#include <mutex>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/throttled_log.h"

namespace realmkeep::cluster {
namespace {

namespace tls = grpc::experimental;

template <class T>
using OpenSslPtr = std::unique_ptr<T, void (*)(T*)>;

std::string TextOf(BIO* memory) {
  char* text = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(memory, &text));
  return {text, size};
}

// It is good for as long as its node's row says so, whatever the clocks say.
bool SelfSign(X509* certificate, EVP_PKEY* key) {
  const auto* text = reinterpret_cast<const unsigned char*>(kCertificateName);
  X509_NAME* name = X509_get_subject_name(certificate);
  return X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, text, -1, -1, 0) == 1 &&
         X509_set_issuer_name(certificate, name) == 1 &&
         ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) == 1 &&
         ASN1_TIME_set_string(X509_getm_notBefore(certificate), "700101000000Z") == 1 &&
         ASN1_TIME_set_string(X509_getm_notAfter(certificate), "99991231235959Z") == 1 &&
         X509_set_pubkey(certificate, key) == 1 && X509_sign(certificate, key, EVP_sha256()) > 0;
}

// OpenSSL has seen to it that the peer holds the key of the certificate that this is shown.
class ExactVerifier final : public tls::ExternalCertificateVerifier {
 public:
  explicit ExactVerifier(std::function<bool(std::string_view)> is_known)
      : is_known_(std::move(is_known)) {}

  bool Verify(tls::TlsCustomVerificationCheckRequest* request,
              std::function<void(grpc::Status)> /*later*/, grpc::Status* verdict) override {
    const grpc::string_ref shown = request->peer_cert();
    *verdict =
        !shown.empty() && is_known_({shown.data(), shown.size()})
            ? grpc::Status::OK
            : grpc::Status(grpc::UNAUTHENTICATED, "its certificate is not the one published");
    return true;
  }

  void Cancel(tls::TlsCustomVerificationCheckRequest* /*request*/) override {}

 private:
  const std::function<bool(std::string_view)> is_known_;
};

// The root is never consulted. Without one, gRPC would insist on reading the system's.
std::shared_ptr<tls::CertificateProviderInterface> ProviderOf(const NodeIdentity& self) {
  return std::make_shared<tls::StaticDataCertificateProvider>(
      self.certificate, std::vector<tls::IdentityKeyCertPair>{{self.key, self.certificate}});
}

// gRPC writes a line for each failed handshake, with which a stranger could fill the disk. Its
// other lines are written at once, since it may be about to abort.
void LogForGrpc(gpr_log_func_args* line) {
  const std::string_view file = line->file;
  if (file.find("/tsi/") == file.npos && file.find("/security/") == file.npos) {
    std::fprintf(stderr, "gRPC: %s:%d: %s\n", line->file, line->line, line->message);
    return;
  }
  // A dial that was given up, which says nothing about certificates.
  if (std::string_view(line->message).find("cancel_check_peer") != std::string_view::npos) return;
  static std::mutex mutex;
  static ThrottledLog log(Severity::kWarning);
  const std::lock_guard lock(mutex);
  log.Report("TLS between nodes", line->message,
             std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now()));
}

}  // namespace

absl::StatusOr<NodeIdentity> MakeNodeIdentity() {
  const OpenSslPtr<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  const OpenSslPtr<X509> certificate(X509_new(), X509_free);
  const OpenSslPtr<BIO> key_text(BIO_new(BIO_s_mem()), BIO_free_all);
  const OpenSslPtr<BIO> certificate_text(BIO_new(BIO_s_mem()), BIO_free_all);
  if (key && certificate && key_text && certificate_text &&
      SelfSign(certificate.get(), key.get()) &&
      PEM_write_bio_X509(certificate_text.get(), certificate.get()) == 1 &&
      PEM_write_bio_PrivateKey(key_text.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) ==
          1) {
    return NodeIdentity{TextOf(key_text.get()), TextOf(certificate_text.get())};
  }
  const char* reason = ERR_reason_error_string(ERR_get_error());
  return Unavailable("cannot make this node's key: {}", reason ? reason : "OpenSSL failed");
}

std::shared_ptr<grpc::ChannelCredentials> CallerCredentials(const NodeIdentity& self,
                                                            std::string certificate) {
  tls::TlsChannelCredentialsOptions options;
  options.set_certificate_provider(ProviderOf(self));
  options.watch_root_certs();
  options.watch_identity_key_cert_pairs();
  options.set_verify_server_certs(false);
  options.set_check_call_host(false);
  options.set_certificate_verifier(tls::ExternalCertificateVerifier::Create<ExactVerifier>(
      [expected = std::move(certificate)](std::string_view shown) { return shown == expected; }));
  return tls::TlsCredentials(options);
}

std::shared_ptr<grpc::ServerCredentials> CalleeCredentials(
    const NodeIdentity& self, std::function<bool(std::string_view)> is_known) {
  gpr_set_log_function(LogForGrpc);
  tls::TlsServerCredentialsOptions options(ProviderOf(self));
  options.watch_identity_key_cert_pairs();
  options.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_BUT_DONT_VERIFY);
  options.set_certificate_verifier(
      tls::ExternalCertificateVerifier::Create<ExactVerifier>(std::move(is_known)));
  return tls::TlsServerCredentials(options);
}

}  // namespace realmkeep::cluster
