#include "realm/telemetry/feed.h"

#include <algorithm>

#include "task/lockfree_queue.h"

namespace realmkeep {
namespace {

// A item waits as bytes in a node that is used again and again. Left on the heap, thousands of
// them would pin the holes in which a dungeon's own state stays compact, and slow it by a tenth.
struct Parcel {
  size_t size = 0;
  // For one that does not fit. The parcel's taker frees it.
  char* outside = nullptr;
  char inside[224];
};

constexpr size_t kNodesAtOnce = 512;

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

struct Packer {
  void Add(const void* data, size_t more) {
    if (out != nullptr) std::copy_n(static_cast<const char*>(data), more, out + size);
    size += more;
  }
  template <class T>
  void operator()(const T& value) {
    if constexpr (Plain<T>) {
      Add(&value, sizeof(value));
    } else {
      (*this)(static_cast<uint32_t>(value.size()));
      Add(value.data(), value.size() * sizeof(value[0]));
    }
  }

  // Null, only to measure.
  char* out = nullptr;
  size_t size = 0;
};

struct Unpacker {
  void Take(void* data, size_t size) {
    std::copy_n(std::exchange(next, next + size), size, static_cast<char*>(data));
  }
  template <class T>
  void operator()(T& value) {
    if constexpr (Plain<T>) {
      Take(&value, sizeof(value));
    } else {
      uint32_t count = 0;
      (*this)(count);
      value.resize(count);
      Take(value.data(), count * sizeof(value[0]));
    }
  }

  const char* next;
};

void VisitFields(Feed::Item& item, auto& visit) {
  const auto all = [&](auto&... fields) { (visit(fields), ...); };
  bool is_notice = std::holds_alternative<Notice>(item.what);
  all(item.unix_ms, item.dungeon, is_notice);
  if (is_notice) {
    auto& [kind, json, is_scripts] = std::get<Notice>(item.what);
    return all(kind, json, is_scripts);
  }
  if (!std::holds_alternative<TraceEvent>(item.what)) item.what = TraceEvent();
  auto& [kind, object, at, holder, actor, other, count, goods, cause, property, destination,
         traced] = std::get<TraceEvent>(item.what);
  all(kind, object.id, object.label, at, holder.id, holder.label, actor.id, actor.label, other.id,
      other.label, count, goods, cause, property, destination, traced);
}

}  // namespace

struct Feed::Queue {
  bool Pop(Parcel& parcel) {
    if (!parcels.pop(parcel)) return false;
    --count;
    bytes -= parcel.size;
    return true;
  }

  LockfreeQueue<Parcel> parcels{0};
  std::atomic<size_t> count = 0;
  std::atomic<size_t> bytes = 0;
  std::atomic<size_t> nodes = 0;
};

Feed::Feed(size_t most_items) : most_items_(most_items), queue_(std::make_unique<Queue>()) {}

Feed::~Feed() {
  for (Parcel parcel; queue_->Pop(parcel);) delete[] parcel.outside;
}

void Feed::Push(Item item) {
  Packer measure;
  VisitFields(item, measure);
  Parcel parcel{.size = measure.size};
  if (parcel.size > sizeof(parcel.inside)) parcel.outside = new char[parcel.size];
  Packer packer{parcel.outside != nullptr ? parcel.outside : parcel.inside};
  VisitFields(item, packer);

  Queue& queue = *queue_;
  ++pushed_;
  queue.bytes += parcel.size;
  if (++queue.count > queue.nodes) {
    queue.nodes += kNodesAtOnce;
    queue.parcels.reserve(kNodesAtOnce);
  }
  queue.parcels.push(parcel);
  while ((queue.count > most_items_ || queue.bytes > limits::kMaxFeedBytes) && queue.Pop(parcel)) {
    delete[] parcel.outside;
    ++dropped_;
  }
}

std::optional<Feed::Item> Feed::Pop() {
  Parcel parcel;
  if (!queue_->Pop(parcel)) return std::nullopt;
  const std::unique_ptr<char[]> outside(parcel.outside);
  Unpacker unpacker{outside != nullptr ? outside.get() : parcel.inside};
  Item item;
  VisitFields(item, unpacker);
  return item;
}

}  // namespace realmkeep
