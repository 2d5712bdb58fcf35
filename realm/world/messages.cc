#include "realm/world/messages.h"

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "base/status.h"
#include "realm/world/source/expect.h"
#include "realm/world/source/files.h"
#include "realm/world/source/toml.h"

namespace realmkeep::world {
namespace {

using source::Element;
using Kind = Element::Kind;

class MessageReader {
 public:
  MessageReader(Phrasebook& book, source::Report& report) : book_(book), report_(report) {}

  void ReadTable(const Element& table, const std::string& prefix) {
    for (const Element& entry : table.children) ReadEntry(entry, prefix + entry.key);
  }

 private:
  void ReadEntry(const Element& entry, const std::string& key) {
    const std::string prefix = key + ".";
    const auto next = book_.phrases().lower_bound(prefix);
    const bool is_group = next != book_.phrases().end() && next->first.starts_with(prefix);
    if (book_.phrases().contains(key)) {
      ReadMessage(entry, key);
    } else if (entry.is(Kind::kTable) && (is_group || entry.Find("other") == nullptr)) {
      ReadTable(entry, prefix);
    } else if (is_group) {
      report_.Error(entry.key_where, "{} is a table of messages, such as \"{}\"",
                    source::Quoted(key), next->first);
    } else {
      Override(key, {}, entry.key_where);
    }
  }

  void ReadMessage(const Element& entry, const std::string& key) {
    if (const auto [first, is_new] = places_.try_emplace(key, entry.key_where); !is_new) {
      report_.Error(entry.key_where, "{} is also set at {}; keep one", key,
                    first->second.ToString());
    } else if (entry.is(Kind::kText)) {
      Override(key, {entry.text}, entry.where);
    } else if (entry.is(Kind::kTable)) {
      ReadForms(entry, key);
    } else {
      ReportWrongType(entry, R"(text, or { one = "...", other = "..." },)", report_);
    }
  }

  void ReadForms(const Element& table, const std::string& key) {
    const size_t errors = report_.errors();
    CheckKeys(table, {"zero", "one", "other"}, report_);
    // Each is tried alone, so that a mistake is shown in the form that has it.
    const auto text_of = [&](const Element* form) -> std::optional<std::string> {
      if (form == nullptr) return std::nullopt;
      Override(key, {form->text}, form->where);
      return form->text;
    };
    Phrase phrase{text_of(Required(table, "other", Kind::kText, report_)).value_or(""),
                  text_of(Optional(table, "one", Kind::kText, report_)),
                  text_of(Optional(table, "zero", Kind::kText, report_))};
    if (report_.errors() == errors) Override(key, std::move(phrase), table.where);
  }

  void Override(const std::string& key, Phrase phrase, source::Location where) {
    if (report_.full()) return;
    const absl::Status status = book_.Override(key, std::move(phrase));
    if (!status.ok()) report_.Error(where, "{}", MessageOf(status));
  }

  Phrasebook& book_;
  source::Report& report_;
  // TOML lets "a.b" in quotes stand beside a.b.
  std::map<std::string, source::Location> places_;
};

}  // namespace

std::shared_ptr<const Phrasebook> ReadMessages(source::Files& files) {
  const std::string path(kMessagesPath);
  const std::optional<source::File> file = files.Exists(path) ? files.Read(path) : std::nullopt;
  const std::optional<Element> root = file ? ParseToml(*file, files.report()) : std::nullopt;
  if (!root) return nullptr;
  const auto book = std::make_shared<Phrasebook>(Phrasebook::BuiltIn());
  MessageReader(*book, files.report()).ReadTable(*root, "");
  return book;
}

Json MessagesToJson(const Phrasebook& book, std::string_view prefix) {
  Json messages = Json::Object();
  for (const auto& [key, phrase] : book.phrases()) {
    if (!key.starts_with(prefix)) continue;
    Json forms = Json::Object({{"other", phrase.other}});
    if (phrase.one) forms.Add("one", *phrase.one);
    if (phrase.zero) forms.Add("zero", *phrase.zero);
    messages.Add(key, phrase.one || phrase.zero ? forms : Json(phrase.other));
  }
  return messages;
}

}  // namespace realmkeep::world
