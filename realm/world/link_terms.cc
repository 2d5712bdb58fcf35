#include "realm/world/link_terms.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "base/url.h"
#include "dungeon/schema/value.h"
#include "proto/sources.pb.h"
#include "realm/world/source/expect.h"

namespace realmkeep::world {
namespace {

using source::Element;
using source::Quoted;
using Texts = google::protobuf::RepeatedPtrField<std::string>;

class TermsReader {
 public:
  TermsReader(const Element& table, const Vocabulary& vocabulary, source::Report& report)
      : table_(table), vocabulary_(vocabulary), report_(report) {}

  proto::LinkTerms Read(std::vector<Arrival>& landings) {
    CheckKeys(table_,
              {"key", "url", "admits", "dungeon", "at", "maps", "properties", "refuses", "keeps",
               "visitors", "per_second", "ledger_days", "page", "telnet"},
              report_);
    proto::LinkTerms terms;
    terms.set_name(table_.key);
    terms.set_key(ReadKey());
    terms.set_url(ReadUrl("url"));
    terms.set_page(ReadUrl("page"));
    ReadTelnet(terms);
    ReadLanding(terms, landings);
    if (Required(table_, "admits", Element::Kind::kList, report_) != nullptr) {
      ReadList("admits", *terms.mutable_admits(), [this](const Element& name) {
        if (name.text != "*") vocabulary_.prototypes.Check(name.text, name.where, report_);
      });
    }
    ReadMaps(terms);
    ReadList("properties", *terms.mutable_properties(), [this](const Element& name) {
      if (name.text != "*") CheckProperty(name, /*may_name_field=*/false);
    });
    const auto check = [this](const Element& name) {
      CheckProperty(name, /*may_name_field=*/true);
      if (name.text == "Stack" || name.text == "Stack.count")
        report_.Error(name.where, "a stack's count must cross with it, or goods would be doubled");
    };
    ReadList("refuses", *terms.mutable_refuses(), check);
    ReadList("keeps", *terms.mutable_keeps(), check);
    terms.set_visitors(ReadCount("visitors", terms.visitors(), 0, 1'000'000));
    terms.set_per_second(ReadCount("per_second", terms.per_second(), 1, 10'000));
    terms.set_ledger_days(ReadCount("ledger_days", terms.ledger_days(), 1, 36'500));
    return terms;
  }

 private:
  std::string ReadKey() {
    constexpr size_t kDigits = 64;
    const Element* const key = Required(table_, "key", Element::Kind::kText, report_);
    if (key == nullptr) return "";
    const absl::string_view digits = absl::StripAsciiWhitespace(key->text);
    if (digits.size() == kDigits && std::ranges::all_of(digits, absl::ascii_isxdigit))
      return absl::HexStringToBytes(digits);
    report_.Error(key->where,
                  "that is no key; write the {} letters and digits that `realmctl identity` prints "
                  "in the other world",
                  kDigits);
    return "";
  }

  std::string ReadUrl(std::string_view key) {
    const Element* const text = Optional(table_, key, Element::Kind::kText, report_);
    if (text == nullptr) return "";
    const std::optional<Url> url = Url::Parse(text->text);
    if (url && url->path != "/link") return url->ToString();
    report_.Error(text->where, "{} is no {}; write the address of the other realm's page, as in {}",
                  Quoted(text->text), key, "\"http://127.0.0.1:8090\"");
    return "";
  }

  void ReadTelnet(proto::LinkTerms& terms) {
    const Element* const text = Optional(table_, "telnet", Element::Kind::kText, report_);
    if (text == nullptr) return;
    terms.set_telnet(text->text);
    if (const auto url = Url::Parse("http://" + text->text); url && url->address() == text->text)
      return;
    report_.Error(text->where,
                  "{} is no address; write a host and a port, as in \"example.com:4000\"",
                  Quoted(text->text));
  }

  void ReadLanding(proto::LinkTerms& terms, std::vector<Arrival>& landings) {
    if (const Element* const dungeon = Required(table_, "dungeon", Element::Kind::kText, report_)) {
      vocabulary_.dungeons.Check(dungeon->text, dungeon->where, report_);
      terms.set_dungeon(dungeon->text);
    }
    const Element* const at = table_.Find("at");
    if (at == nullptr) return;
    landings.push_back(
        {.where = at->where, .dungeon = terms.dungeon(), .at = ReadPosition(*at, report_)});
    const Position cell = landings.back().at.value_or(Position());
    terms.set_x(cell.x);
    terms.set_y(cell.y);
    terms.set_z(cell.z);
  }

  void ReadMaps(proto::LinkTerms& terms) {
    const Element* const maps = Optional(table_, "maps", Element::Kind::kTable, report_);
    if (maps == nullptr) return;
    for (const Element& local : maps->children) {
      if (!Expect(local, Element::Kind::kText, report_)) continue;
      vocabulary_.prototypes.Check(local.text, local.where, report_);
      proto::LinkTerms::Mapping& mapping = *terms.add_maps();
      mapping.set_foreign(local.key);
      mapping.set_local(local.text);
    }
  }

  void ReadList(std::string_view key, Texts& texts, absl::FunctionRef<void(const Element&)> check) {
    const Element* const list = Optional(table_, key, Element::Kind::kList, report_);
    if (list == nullptr) return;
    for (const Element& entry : list->children) {
      if (!Expect(entry, Element::Kind::kText, report_)) continue;
      check(entry);
      *texts.Add() = entry.text;
    }
  }

  // With no types at all, realm.toml is being read alone.
  void CheckProperty(const Element& entry, bool may_name_field) {
    if (vocabulary_.types.size() == 0) return;
    const size_t dot = may_name_field ? entry.text.find('.') : std::string::npos;
    const std::string name = entry.text.substr(0, dot);
    const PropertyType* const type = vocabulary_.types.Find(name);
    if (type == nullptr) {
      return report_.Error(entry.where, "unknown property {}{}", Quoted(name),
                           DidYouMean(name, vocabulary_.types.Names()));
    }
    if (dot == std::string::npos) return;
    const std::string field = entry.text.substr(dot + 1);
    const google::protobuf::Descriptor& state = *type->defaults->GetDescriptor();
    if (FindLiveField(state, field) != nullptr) return;
    report_.Error(entry.where, "{} has no field {}{}", name, Quoted(field),
                  DidYouMean(field, LiveFieldNames(state)));
  }

  uint32_t ReadCount(std::string_view key, uint32_t usual, int64_t least, int64_t most) {
    const Element* const number = table_.Find(key);
    return number != nullptr ? ReadInteger(*number, least, most, report_).value_or(usual) : usual;
  }

  const Element& table_;
  const Vocabulary& vocabulary_;
  source::Report& report_;
};

}  // namespace

void ReadLinks(const Element& table, const Vocabulary& vocabulary, source::Report& report,
               Settings& settings, std::vector<Arrival>& landings) {
  if (table.children.size() > limits::kMaxLinks)
    return report.Error(table.where, "a world may have {} links", limits::kMaxLinks);
  // A name ends those of guests' accounts, which count in any case.
  std::set<std::string> names;
  std::map<std::string, std::string> keys;
  for (const Element& entry : table.children) {
    if (!Expect(entry, Element::Kind::kTable, report)) continue;
    if (!IsAccountName(entry.key) || !names.insert(absl::AsciiStrToLower(entry.key)).second) {
      report.Error(entry.key_where,
                   "{} cannot name a link; write a name of its own that begins with a letter, and "
                   "has up to {} letters, digits, \"-\" and \"_\"",
                   Quoted(entry.key), limits::kMaxAccountNameBytes);
    }
    const auto terms =
        std::make_shared<proto::LinkTerms>(TermsReader(entry, vocabulary, report).Read(landings));
    if (const auto [first, is_new] = keys.emplace(terms->key(), entry.key);
        !is_new && !terms->key().empty()) {
      report.Error(entry.where, "the link {} has this key already", Quoted(first->second));
    }
    settings.links[entry.key] = terms;
  }
}

}  // namespace realmkeep::world
