#include "realm/players/moderation/terms.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "dungeon/kit/utterance.h"

namespace realmkeep::players {
namespace {

std::optional<Duration> ReadSpan(std::string_view text) {
  namespace chrono = std::chrono;
  using Unit = std::pair<char, chrono::seconds>;
  constexpr Unit kUnits[] = {{'s', chrono::seconds(1)},
                             {'m', chrono::minutes(1)},
                             {'h', chrono::hours(1)},
                             {'d', chrono::days(1)},
                             {'w', chrono::weeks(1)}};
  chrono::seconds span{};
  while (!text.empty()) {
    uint32_t count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    if (error != std::errc() || end == text.end()) return std::nullopt;
    const Unit* const unit = std::ranges::find(kUnits, *end, &Unit::first);
    if (unit == std::end(kUnits)) return std::nullopt;
    span += count * unit->second;
    if (span > std::chrono::days(limits::kMaxSanctionDays)) return std::nullopt;
    text = {end + 1, text.end()};
  }
  return span.count() > 0 ? std::optional<Duration>(span) : std::nullopt;
}

}  // namespace

absl::StatusOr<Terms> Terms::Read(std::string_view span, std::string_view reason,
                                  const Phrasebook& phrases) {
  constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
  if (reason.size() > limits::kMaxReasonBytes)
    return phrases.Refusal("moderation.reason_too_long", {{"most", limits::kMaxReasonBytes}},
                           kInvalid);
  Terms terms{ReadSpan(span), kit::PlainWords(reason)};
  if (!span.empty() && !terms.span)
    return phrases.Refusal("moderation.bad_span", {{"text", Printable(span)}}, kInvalid);
  return terms;
}

std::string WithReason(const Phrasebook& phrases, std::string what, std::string_view reason) {
  if (reason.empty()) return what;
  return phrases.Text("moderation.because", {{"what", what}, {"reason", reason}});
}

}  // namespace realmkeep::players
