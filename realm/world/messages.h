#pragma once

#include <memory>
#include <string_view>

#include "base/json.h"
#include "base/phrasebook.h"

namespace realmkeep::source {
class Files;
}

namespace realmkeep::world {

inline constexpr std::string_view kMessagesPath = "messages.toml";

// The built-in texts, with those of the world's messages.toml in their places. Null if it has none.
std::shared_ptr<const Phrasebook> ReadMessages(source::Files& files);

// One flat object of the texts whose keys start with `prefix`: each a string, or its forms.
Json MessagesToJson(const Phrasebook& book, std::string_view prefix = "");

}  // namespace realmkeep::world
