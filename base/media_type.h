#pragma once

#include <absl/strings/match.h>

#include <string_view>
#include <utility>

namespace realmkeep {

// What a browser must be told that a file is, by its extension; empty if it is none that we know.
inline std::string_view MediaTypeOf(std::string_view path) {
  constexpr std::pair<const char*, std::string_view> kTypes[] = {
      {".aac", "audio/aac"},
      {".avif", "image/avif"},
      {".bmp", "image/bmp"},
      {".css", "text/css; charset=utf-8"},
      {".flac", "audio/flac"},
      {".gif", "image/gif"},
      {".html", "text/html; charset=utf-8"},
      {".ico", "image/x-icon"},
      {".jpeg", "image/jpeg"},
      {".jpg", "image/jpeg"},
      {".js", "text/javascript; charset=utf-8"},
      {".json", "application/json"},
      {".m4a", "audio/mp4"},
      {".mjs", "text/javascript; charset=utf-8"},
      {".mp3", "audio/mpeg"},
      {".mp4", "video/mp4"},
      {".oga", "audio/ogg"},
      {".ogg", "audio/ogg"},
      {".opus", "audio/ogg"},
      {".otf", "font/otf"},
      {".png", "image/png"},
      {".svg", "image/svg+xml"},
      {".ttf", "font/ttf"},
      {".txt", "text/plain; charset=utf-8"},
      {".wav", "audio/wav"},
      {".webm", "video/webm"},
      {".webp", "image/webp"},
      {".woff", "font/woff"},
      {".woff2", "font/woff2"}};
  for (const auto& [extension, type] : kTypes) {
    if (absl::EndsWithIgnoreCase({path.data(), path.size()}, extension)) return type;
  }
  return "";
}

}  // namespace realmkeep
