#include <istream>
#include <nlohmann/json.hpp>
#include <streambuf>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "realm/world/tiled/document.h"

namespace realmkeep::tiled {
namespace {

using source::Element;
using source::Location;
using Kind = Element::Kind;

// The parser tells its handler no positions, but the stream that feeds it knows how far it is.
class TextBuffer : public std::streambuf {
 public:
  explicit TextBuffer(std::string_view text) {
    char* begin = const_cast<char*>(text.data());
    setg(begin, begin, begin + text.size());
  }

  size_t consumed() const { return gptr() - eback(); }
};

class TreeBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  TreeBuilder(const source::File& file, source::Report& report)
      : text_(file.text), buffer_(text_), locator_(text_, file.start), report_(report) {}

  std::optional<Element> Build() {
    std::istream stream(&buffer_);
    if (!nlohmann::json::sax_parse(stream, this)) return std::nullopt;
    return std::move(holder_.children.front());
  }

  bool null() override {
    return Scalar([](Element&) {});
  }
  bool binary(binary_t&) override { return null(); }

  bool boolean(bool value) override {
    return Scalar([&](Element& node) {
      node.kind = Kind::kBool;
      node.truth = value;
    });
  }

  bool number_integer(int64_t value) override {
    return Scalar([&](Element& node) { node.SetInteger(value); });
  }

  bool number_unsigned(uint64_t value) override {
    if (std::in_range<int64_t>(value)) return number_integer(static_cast<int64_t>(value));
    return number_float(static_cast<double>(value), "");
  }

  bool number_float(double value, const std::string&) override {
    return Scalar([&](Element& node) { node.SetNumber(value); });
  }

  bool string(std::string& value) override {
    return Scalar([&](Element& node) {
      node.kind = Kind::kText;
      node.text = std::move(value);
    });
  }

  bool key(std::string& name) override {
    key_ = std::move(name);
    key_where_ = locator_.At(TakeToken());
    return true;
  }

  bool start_object(size_t) override { return Open(Kind::kTable); }
  bool start_array(size_t) override { return Open(Kind::kList); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool parse_error(size_t position, const std::string&,
                   const nlohmann::json::exception& error) override {
    // Keeps the middle of "[id] parse error at line 1, column 2: what; last read: 'anything'".
    std::string_view what = error.what();
    if (const size_t colon = what.find(": "); colon != std::string_view::npos) {
      what.remove_prefix(colon + 2);
    }
    report_.Error(locator_.At(position - 1), "this is not valid JSON: {}",
                  what.substr(0, what.find("; last read")));
    return false;
  }

 private:
  // The offset of the token that the parser has just read.
  size_t TakeToken() {
    return text_.find_first_not_of(" \t\n,:", std::exchange(token_end_, buffer_.consumed()));
  }

  Element& Append(Kind kind) {
    Element& parent = *open_.back();
    const bool keyed = parent.is(Kind::kTable);
    Element& node = parent.Add(keyed ? key_ : parent.key, kind, locator_.At(TakeToken()));
    if (keyed) node.key_where = key_where_;
    return node;
  }

  template <class Fill>
  bool Scalar(Fill fill) {
    if (verbatim_depth_ == 0) fill(Append(Kind::kNothing));
    return true;
  }

  bool Open(Kind kind) {
    if (verbatim_depth_ > 0) {
      ++verbatim_depth_;
      return true;
    }
    Element& node = Append(kind);
    open_.push_back(&node);
    if (node.is(Kind::kList) && node.key == "data") {
      verbatim_depth_ = 1;
      verbatim_start_ = token_end_ - 1;
    }
    if (open_.size() <= limits::kMaxDocumentNesting) return true;
    report_.Error(node.where, "this nests past the limit of {} levels",
                  limits::kMaxDocumentNesting);
    return false;
  }

  bool Close() {
    token_end_ = buffer_.consumed();
    if (verbatim_depth_ > 0) {
      if (--verbatim_depth_ > 0) return true;
      open_.back()->kind = Kind::kText;
      open_.back()->text = text_.substr(verbatim_start_, token_end_ - verbatim_start_);
    }
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  TextBuffer buffer_;
  source::Locator locator_;
  source::Report& report_;
  Element holder_{.kind = Kind::kList};
  std::vector<Element*> open_{&holder_};
  std::string key_;
  Location key_where_;
  size_t token_end_ = 0;
  // Brackets that are open inside a "data" array, and where that began.
  size_t verbatim_depth_ = 0;
  size_t verbatim_start_ = 0;
};

}  // namespace

std::optional<Element> ParseJson(const source::File& file, source::Report& report) {
  return TreeBuilder(file, report).Build();
}

}  // namespace realmkeep::tiled
