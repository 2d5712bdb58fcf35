#pragma once

#include <absl/strings/match.h>

#include <string_view>
#include <utility>

namespace realmkeep {

// What a browser must be told that a file is, by its extension; empty if it is none that we serve.
inline std::string_view MediaTypeOf(std::string_view path) {
  constexpr std::pair<const char*, std::string_view> kTypes[] = {
      {".bmp", "image/bmp"},
      {".css", "text/css; charset=utf-8"},
      {".gif", "image/gif"},
      {".html", "text/html; charset=utf-8"},
      {".jpeg", "image/jpeg"},
      {".jpg", "image/jpeg"},
      {".js", "text/javascript; charset=utf-8"},
      {".png", "image/png"},
      {".svg", "image/svg+xml"},
      {".webp", "image/webp"}};
  for (const auto& [extension, type] : kTypes) {
    if (absl::EndsWithIgnoreCase({path.data(), path.size()}, extension)) return type;
  }
  return "";
}

}  // namespace realmkeep
