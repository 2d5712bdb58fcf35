#include "realm/store/commit_bytes.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <climits>

#include "proto/serialized.h"

namespace realmkeep {
namespace {

using google::protobuf::io::CodedInputStream;

// Appends a commit for each element of the list that `list_of(commit)` gives, and empties that.
void AppendEach(proto::Commit& commit, auto list_of, std::string& bytes) {
  for (const auto& element : *list_of(commit)) {
    proto::Commit part;
    *list_of(part)->Add() = element;
    bytes += Serialized(part);
  }
  list_of(commit)->Clear();
}

CodedInputStream StreamOver(std::string_view bytes) {
  return CodedInputStream(reinterpret_cast<const uint8_t*>(bytes.data()),
                          static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX)));
}

// How many bytes of whole fields fit in a piece, or else the first field's. Zero if it is unsound.
size_t FirstPieceOf(std::string_view bytes, size_t piece_bytes) {
  if (bytes.size() <= piece_bytes) return bytes.size();
  CodedInputStream in = StreamOver(bytes);
  size_t fitting = 0;
  while (google::protobuf::internal::WireFormatLite::SkipField(&in, in.ReadTag())) {
    const auto end = static_cast<size_t>(in.CurrentPosition());
    if (end > piece_bytes) return fitting > 0 ? fitting : end;
    fitting = end;
  }
  return fitting;
}

}  // namespace

std::string SerializeCommit(proto::Commit& commit, size_t piece_bytes) {
  const size_t size = commit.ByteSizeLong();
  std::string bytes;
  if (size <= piece_bytes) {
    // Measuring it has left each part's size in the part.
    bytes.resize(size);
    commit.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(bytes.data()));
    return bytes;
  }
  bytes.reserve(size + piece_bytes);
  AppendEach(commit, [](auto& whole) { return whole.mutable_objects(); }, bytes);
  AppendEach(commit, [](auto& whole) { return whole.mutable_stores(); }, bytes);
  if (commit.has_post()) {
    AppendEach(commit, [](auto& whole) { return whole.mutable_post()->mutable_sent(); }, bytes);
  }
  bytes += Serialized(commit);
  return bytes;
}

bool MergeCommits(std::string_view bytes, google::protobuf::MessageLite& commit,
                  size_t piece_bytes) {
  while (!bytes.empty()) {
    const size_t size = FirstPieceOf(bytes, piece_bytes);
    CodedInputStream in = StreamOver(bytes.substr(0, size));
    if (size == 0 || !commit.MergeFromCodedStream(&in) || !in.ConsumedEntireMessage()) return false;
    bytes.remove_prefix(size);
  }
  return true;
}

}  // namespace realmkeep
