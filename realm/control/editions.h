#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/schema/catalog.h"

namespace realmkeep {

// One of the catalogs that a realm has had since boot. It leads to the next, so a dungeon can
// follow reloads without a lock, and it is freed once no dungeon is that far behind. Any thread may
// use it.
class Edition {
 public:
  explicit Edition(std::shared_ptr<const Catalog> catalog) : catalog(std::move(catalog)) {}

  // Null for the latest.
  std::shared_ptr<const Edition> next() const { return superseded_ ? next_ : nullptr; }

  const std::shared_ptr<const Catalog> catalog;

 private:
  friend class Editions;

  // Written once, before `superseded_` is set.
  std::shared_ptr<const Edition> next_;
  std::atomic<bool> superseded_ = false;
};

// Keeps the latest edition. The registrar publishes, and any thread but a dungeon's may read.
class Editions {
 public:
  explicit Editions(std::shared_ptr<const Catalog> first) { Publish(std::move(first)); }

  // The catalog must have its place in the journal, since a commit may use it at once.
  void Publish(std::shared_ptr<const Catalog> catalog);

  std::shared_ptr<const Edition> Latest() const;

  // For a pointer that was read from a gauge, and so may be to a type that has been freed since.
  std::optional<std::string> NameOf(const PropertyType* type) const;

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<Edition> latest_;
  std::vector<std::weak_ptr<const Catalog>> in_use_;
};

}  // namespace realmkeep
