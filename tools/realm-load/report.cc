#include "tools/realm-load/report.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "base/text.h"

namespace realmkeep::load {

void Report::Add(std::string key, double number) {
  const bool whole = std::abs(number) >= 1000 || number == std::floor(number);
  const std::string text =
      fmt::format("{:.{}f}", std::isfinite(number) ? number : 0, whole ? 0 : 3);
  figures_.push_back({std::move(key), text, text});
}

void Report::Add(std::string key, std::string_view text) {
  const std::string printable = Printable(text);
  std::string json = "\"";
  for (const char c : printable) {
    if (c == '"' || c == '\\') json += '\\';
    json += c;
  }
  figures_.push_back({std::move(key), json + '"', printable});
}

void Report::Add(std::string key, const std::vector<Report>& rows) {
  std::vector<std::string> objects;
  std::string text;
  for (const Report& row : rows) {
    objects.push_back(row.ToJson());
    text += "\n  ";
    for (const Figure& figure : row.figures_)
      text += fmt::format("  {} {}", figure.key, figure.text);
  }
  figures_.push_back({std::move(key), fmt::format("[{}]", fmt::join(objects, ", ")), text});
}

void Report::Add(std::string key, const Report& part) {
  std::string text = "\n" + part.ToText();
  text.pop_back();
  figures_.push_back({std::move(key), part.ToJson(), absl::StrReplaceAll(text, {{"\n", "\n  "}})});
}

void Report::AddPercentiles(std::string_view key, const Histogram& histogram) {
  for (const auto& [name, share] :
       {std::pair{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"p999", 0.999}, {"max", 1.0}}) {
    Add(fmt::format("{}_{}_ms", key, name),
        std::chrono::duration<double, std::milli>(histogram.Quantile(share)).count());
  }
}

std::string Report::ToJson() const {
  std::vector<std::string> members;
  for (const Figure& figure : figures_) {
    members.push_back(fmt::format("\"{}\": {}", figure.key, figure.json));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string Report::ToText() const {
  std::string text;
  for (const Figure& figure : figures_) text += fmt::format("{:<28} {}\n", figure.key, figure.text);
  return text;
}

void ShowProgress(uint64_t done, uint64_t total, std::string_view things) {
  if (isatty(STDERR_FILENO) == 0) return;
  fmt::print(stderr, "\r{} of {} {}{}", done, total, things, done == total ? "\n" : "");
}

}  // namespace realmkeep::load
