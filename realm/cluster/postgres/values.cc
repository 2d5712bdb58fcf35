// Parameters and results, in PostgreSQL's binary forms.

#include <libpq-fe.h>

#include <charconv>

#include "base/check.h"
#include "realm/cluster/postgres/connection.h"

namespace realmkeep::postgres {
namespace {

// The types' OIDs, which never change.
constexpr uint32_t kBoolean = 16, kBytea = 17, kBigint = 20, kText = 25;
constexpr uint32_t kByteaArray = 1001, kBigintArray = 1016;

// An array begins with its dimensions, flags, type of element, length and first index.
constexpr size_t kLengthOffset = 12;
constexpr uint32_t kNullLength = UINT32_MAX;

template <class Word>
void AppendBigEndian(Word word, std::string& bytes) {
  for (int shift = 8 * sizeof word - 8; shift >= 0; shift -= 8)
    bytes += static_cast<char>(word >> shift);
}

std::string EmptyArrayOf(uint32_t type) {
  std::string bytes;
  for (const uint32_t word : {1U, 0U, type, 0U, 1U}) AppendBigEndian(word, bytes);
  return bytes;
}

}  // namespace

Parameter::Parameter(bool value) : type_(kBoolean), bytes_(1, value ? '\1' : '\0') {}

Parameter Parameter::Of(uint64_t integer) {
  std::string bytes;
  AppendBigEndian(integer, bytes);
  return {kBigint, std::move(bytes)};
}

Parameter Parameter::Bytes(std::string_view bytes) { return {kBytea, std::string(bytes)}; }
Parameter Parameter::Text(std::string_view text) { return {kText, std::string(text)}; }
Parameter Parameter::Integers() { return {kBigintArray, EmptyArrayOf(kBigint)}; }
Parameter Parameter::ByteStrings() { return {kByteaArray, EmptyArrayOf(kBytea)}; }

void Parameter::Add(uint64_t integer) {
  RK_CHECK(type_ == kBigintArray);
  BeginElement(sizeof integer);
  AppendBigEndian(integer, bytes_);
}

void Parameter::Add(std::string_view bytes) {
  RK_CHECK(type_ == kByteaArray && bytes.size() < kNullLength);
  BeginElement(static_cast<uint32_t>(bytes.size()));
  bytes_ += bytes;
}

void Parameter::AddNull() {
  RK_CHECK(type_ == kBigintArray || type_ == kByteaArray);
  BeginElement(kNullLength);
}

void Parameter::BeginElement(uint32_t length) {
  // Adds one to the array's own length, with a carry.
  for (size_t at = kLengthOffset + 3; at >= kLengthOffset; --at) {
    bytes_[at] = static_cast<char>(static_cast<uint8_t>(bytes_[at]) + 1);
    if (bytes_[at] != 0) break;
  }
  AppendBigEndian(length, bytes_);
}

bool Row::IsNull(int column) const { return PQgetisnull(result_, number_, column) != 0; }

uint64_t Row::Integer(int column) const {
  const std::string_view bytes = Bytes(column);
  if (bytes.empty()) return 0;
  if (PQfformat(result_, column) == 0) {
    int64_t value = bytes == "t" ? 1 : 0;
    std::from_chars(bytes.data(), bytes.data() + bytes.size(), value);
    return static_cast<uint64_t>(value);
  }
  RK_CHECK(bytes.size() <= sizeof(uint64_t));
  uint64_t value = static_cast<int8_t>(bytes.front()) < 0 ? UINT64_MAX : 0;
  for (const char byte : bytes) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

std::string_view Row::Bytes(int column) const {
  RK_CHECK(column < PQnfields(result_));
  return {PQgetvalue(result_, number_, column),
          static_cast<size_t>(PQgetlength(result_, number_, column))};
}

Rows::Rows(pg_result* result) : result_(result, PQclear) {
  const int count = PQntuples(result);
  rows_.reserve(count);
  for (int number = 0; number < count; ++number) rows_.emplace_back(result, number);
}

}  // namespace realmkeep::postgres
