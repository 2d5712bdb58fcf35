#include "realm/world/source/decode.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/text.h"

namespace realmkeep::source {
namespace {

constexpr std::string_view kUtf8 = "UTF-8";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string DeclaredEncoding(std::string_view xml) {
  const std::string_view declaration = xml.substr(0, xml.find("?>"));
  const size_t open = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (open == std::string_view::npos) return std::string(kUtf8);
  const std::string_view rest = declaration.substr(open + 1);
  std::string name(rest.substr(0, rest.find_first_of("\"'/")));
  absl::AsciiStrToUpper(&name);
  // The declaration was legible byte by byte, so a claim to be UTF-16 is stale.
  return name.empty() || name.starts_with("UTF") ? std::string(kUtf8) : name;
}

std::string EncodingOf(std::string_view bytes) {
  // TOML, JSON and XML all open with an ASCII character, whose zero bytes show width and order.
  const auto zero = [&](size_t i) { return i < bytes.size() && bytes[i] == '\0'; };
  if (zero(0) && zero(1)) return "UTF-32BE";
  if (zero(0) || bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  if (zero(1) || bytes.starts_with("\xFF\xFE")) return zero(2) && zero(3) ? "UTF-32LE" : "UTF-16LE";
  return bytes.starts_with("<?xml") ? DeclaredEncoding(bytes) : std::string(kUtf8);
}

Decoded Transcode(std::string bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return {.fault = fmt::format("the encoding {} is unknown", encoding)};
  }
  constexpr size_t kMostGrowth = 3;
  Decoded decoded{.text = std::string(bytes.size() * kMostGrowth, '\0')};
  char* in = bytes.data();
  char* out = decoded.text.data();
  size_t in_left = bytes.size();
  size_t out_left = decoded.text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  decoded.text.resize(decoded.text.size() - out_left);
  if (in_left != 0) decoded.fault = fmt::format("this is not valid {}", encoding);
  return decoded;
}

void CutAtInvalidUtf8(Decoded& decoded) {
  std::string_view rest = decoded.text;
  while (const size_t size = Utf8CharacterSize(rest)) rest.remove_prefix(size);
  if (rest.empty()) return;
  decoded.fault = fmt::format("the byte {} is not valid UTF-8", Printable(rest.substr(0, 1)));
  decoded.text.resize(decoded.text.size() - rest.size());
}

void UnifyLineBreaks(std::string& text) {
  size_t kept = std::min(text.find('\r'), text.size());
  for (size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r') {
      text[kept++] = text[i];
    } else if (text[i + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
}

}  // namespace

Decoded Decode(std::string bytes) {
  const std::string encoding = EncodingOf(bytes);
  Decoded decoded =
      encoding == kUtf8 ? Decoded{.text = std::move(bytes)} : Transcode(std::move(bytes), encoding);
  CutAtInvalidUtf8(decoded);
  if (decoded.text.starts_with(kByteOrderMark)) decoded.text.erase(0, kByteOrderMark.size());
  UnifyLineBreaks(decoded.text);
  return decoded;
}

}  // namespace realmkeep::source
