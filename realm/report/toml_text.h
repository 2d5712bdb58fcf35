#pragma once

// Spells values as TOML, on one line.

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "proto/value.pb.h"

namespace realmkeep::toml_text {

// In double quotes. `text` must be UTF-8.
std::string String(std::string_view text);

// In quotes only if it needs them.
std::string Key(std::string_view name);

std::string List(std::span<const std::string> items);

// Each entry is "key = value".
std::string Table(std::span<const std::string> entries);

// Leaves out what a world file cannot say, and tells `on_loss` what each such part is, as in "a
// place". Nothing, if that is the whole value.
std::optional<std::string> Of(const proto::Value& value,
                              absl::FunctionRef<void(std::string_view what)> on_loss);

}  // namespace realmkeep::toml_text
