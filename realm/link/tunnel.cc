#include "realm/link/tunnel.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509.h>

#include <array>

#include "base/check.h"
#include "base/limits.h"
#include "base/status.h"
#include "realm/link/identity.h"

namespace realmkeep::links {
namespace {

// A frame follows its length, which has this many bytes, the highest first.
constexpr size_t kLengthBytes = 4;

absl::Status TlsFailure() {
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return Invalid("TLS has failed: {}", reason != nullptr ? reason : "it was ended");
}

}  // namespace

Tunnel::Credentials Tunnel::CredentialsOf(std::string_view secret) {
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr,
                                   reinterpret_cast<const uint8_t*>(secret.data()), secret.size()),
      EVP_PKEY_free);
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(X509_new(), X509_free);
  X509_gmtime_adj(X509_getm_notBefore(certificate.get()), 0);
  X509_gmtime_adj(X509_getm_notAfter(certificate.get()), 0);
  RK_CHECK(X509_set_pubkey(certificate.get(), key.get()) == 1 &&
           X509_sign(certificate.get(), key.get(), nullptr) > 0);

  Credentials context(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  RK_CHECK(SSL_CTX_set_min_proto_version(context.get(), TLS1_3_VERSION) == 1 &&
           SSL_CTX_set1_sigalgs_list(context.get(), "ed25519") == 1 &&
           SSL_CTX_use_certificate(context.get(), certificate.get()) == 1 &&
           SSL_CTX_use_PrivateKey(context.get(), key.get()) == 1);
  // So that every connection proves both keys.
  SSL_CTX_set_num_tickets(context.get(), 0);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  SSL_CTX_set_cert_verify_callback(
      context.get(), [](X509_STORE_CTX*, void*) { return 1; }, nullptr);
  return context;
}

Tunnel::Tunnel(const Credentials& credentials, bool is_caller)
    : tls_(SSL_new(credentials.get()), SSL_free) {
  SSL_set_bio(tls_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  is_caller ? SSL_set_connect_state(tls_.get()) : SSL_set_accept_state(tls_.get());
  Shake().IgnoreError();
}

absl::Status Tunnel::Shake() {
  ERR_clear_error();
  if (const int result = SSL_do_handshake(tls_.get()); result != 1)
    return SSL_get_error(tls_.get(), result) == SSL_ERROR_WANT_READ ? absl::OkStatus()
                                                                    : TlsFailure();
  const EVP_PKEY* const key = X509_get0_pubkey(SSL_get0_peer_certificate(tls_.get()));
  std::array<uint8_t, kKeyBytes> bytes{};
  size_t size = bytes.size();
  if (key == nullptr || EVP_PKEY_get_id(key) != EVP_PKEY_ED25519 ||
      EVP_PKEY_get_raw_public_key(key, bytes.data(), &size) != 1) {
    return Invalid("its certificate has no Ed25519 key");
  }
  peer_key_.assign(bytes.begin(), bytes.end());
  return absl::OkStatus();
}

absl::Status Tunnel::Feed(std::string_view bytes) {
  BIO_write(SSL_get_rbio(tls_.get()), bytes.data(), static_cast<int>(bytes.size()));
  if (peer_key_.empty()) RK_RETURN_IF_ERROR(Shake());
  if (peer_key_.empty()) return absl::OkStatus();
  ERR_clear_error();
  std::array<char, 4096> buffer;
  while (true) {
    const int size = SSL_read(tls_.get(), buffer.data(), buffer.size());
    if (size <= 0)
      return SSL_get_error(tls_.get(), size) == SSL_ERROR_WANT_READ ? absl::OkStatus()
                                                                    : TlsFailure();
    input_.append(buffer.data(), size);
  }
}

absl::StatusOr<std::optional<std::string>> Tunnel::TakeFrame() {
  if (input_.size() < kLengthBytes) return std::nullopt;
  size_t size = 0;
  for (size_t i = 0; i < kLengthBytes; ++i) size = size << 8 | static_cast<uint8_t>(input_[i]);
  if (size > limits::kMaxLinkFrameBytes)
    return Invalid("a frame is past the limit of {} bytes", limits::kMaxLinkFrameBytes);
  if (input_.size() < kLengthBytes + size) return std::nullopt;
  std::string frame = input_.substr(kLengthBytes, size);
  input_.erase(0, kLengthBytes + size);
  return frame;
}

// Memory takes all that is written, so this fails only where the next read will too.
void Tunnel::Send(std::string_view frame) {
  std::string bytes;
  for (size_t i = kLengthBytes; i-- > 0;) bytes += static_cast<char>(frame.size() >> 8 * i);
  bytes += frame;
  SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size()));
}

std::string Tunnel::TakeOutput(size_t most_bytes) {
  BIO* const output = SSL_get_wbio(tls_.get());
  std::string bytes(std::min(BIO_ctrl_pending(output), most_bytes), '\0');
  BIO_read(output, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

}  // namespace realmkeep::links
