#pragma once

// Protobuf's wire format, for the few messages that are written so often that they are not built
// first. Serialized fields laid end to end are a message, so parts can be written once and reused.

#include <cstdint>
#include <string>
#include <string_view>

namespace realmkeep::wire {

constexpr uint64_t ZigZag(int64_t number) {
  return static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63);
}
constexpr int64_t UnZigZag(uint64_t bits) { return static_cast<int64_t>(bits >> 1 ^ -(bits & 1)); }

inline void AppendVarint(uint64_t number, std::string& out) {
  for (; number >= 0x80; number >>= 7) out += static_cast<char>(number | 0x80);
  out += static_cast<char>(number);
}

inline void AppendOptionalField(int field, uint64_t number, std::string& out) {
  AppendVarint(field << 3, out);
  AppendVarint(number, out);
}

// As in proto3, 0 is left out.
inline void AppendNumberField(int field, uint64_t number, std::string& out) {
  if (number != 0) AppendOptionalField(field, number, out);
}

inline void AppendFixed64Field(int field, uint64_t number, std::string& out) {
  AppendVarint(field << 3 | 1, out);
  for (int shift = 0; shift < 64; shift += 8) out += static_cast<char>(number >> shift);
}

// For bytes, text, packed numbers, or a serialized message.
inline void AppendBytesField(int field, std::string_view bytes, std::string& out) {
  AppendVarint(field << 3 | 2, out);
  AppendVarint(bytes.size(), out);
  out += bytes;
}

// A message with that field alone.
inline std::string BytesField(int field, std::string_view bytes) {
  constexpr size_t kUsualFramingBytes = 4;
  std::string message;
  message.reserve(kUsualFramingBytes + bytes.size());
  AppendBytesField(field, bytes, message);
  return message;
}

}  // namespace realmkeep::wire
