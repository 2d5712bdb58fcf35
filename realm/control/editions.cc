#include "realm/control/editions.h"

#include <utility>

namespace realmkeep {

void Editions::Publish(std::shared_ptr<const Catalog> catalog) {
  const std::lock_guard lock(mutex_);
  std::erase_if(in_use_, [](const auto& earlier) { return earlier.expired(); });
  in_use_.push_back(catalog);
  const auto previous = std::exchange(latest_, std::make_shared<Edition>(std::move(catalog)));
  if (previous == nullptr) return;
  previous->next_ = latest_;
  previous->superseded_ = true;
}

std::shared_ptr<const Edition> Editions::Latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

std::optional<std::string> Editions::NameOf(const PropertyType* type) const {
  const std::lock_guard lock(mutex_);
  for (const std::weak_ptr<const Catalog>& entry : in_use_) {
    const std::shared_ptr<const Catalog> catalog = entry.lock();
    if (catalog == nullptr) continue;
    const PropertyTypes& types = catalog->types();
    for (uint32_t number = 0; types.FindByNumber(number) != nullptr; ++number) {
      if (types.FindByNumber(number) == type) return type->name;
    }
  }
  return std::nullopt;
}

}  // namespace realmkeep
