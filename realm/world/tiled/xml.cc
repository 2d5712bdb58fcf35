#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <pugixml.hpp>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "realm/world/tiled/custom.h"
#include "realm/world/tiled/document.h"
#include "realm/world/tiled/fields.h"

namespace realmkeep::tiled {
namespace {

using source::Element;
using source::Location;
using Kind = Element::Kind;

// Rewrites TMX, TSX and TX elements in the shape of their JSON counterparts.
class Translator {
 public:
  Translator(const source::File& file, source::Report& report)
      : buffer_(file.text), locator_(file.text, file.start), report_(report) {}

  std::optional<Element> Translate() {
    pugi::xml_document document;
    // In place, so that every name lies at the offset where it was written.
    const pugi::xml_parse_result result = document.load_buffer_inplace(
        buffer_.data(), buffer_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) {
      report_.Error(locator_.At(result.offset), "this is not valid XML: {}",
                    absl::AsciiStrToLower(result.description()));
      return std::nullopt;
    }
    const pugi::xml_node element = document.document_element();
    Element root{.kind = Kind::kTable, .where = Locate(element)};
    root.Add("type", Kind::kText, root.where).text = element.name();
    const size_t errors = report_.errors();
    Fill(element, root);
    if (report_.errors() != errors) return std::nullopt;
    return root;
  }

 private:
  Location Locate(const char* inside) { return locator_.At(inside - buffer_.data()); }
  Location Locate(pugi::xml_node element) { return Locate(element.name() - 1); }

  // Adds a table to the list `key` of `parent`.
  Element& Append(Element& parent, std::string_view key, pugi::xml_node element) {
    const Location where = Locate(element);
    Element* list = parent.Find(key);
    if (list == nullptr) list = &parent.Add(key, Kind::kList, where);
    return list->Add(key, Kind::kTable, where);
  }

  void AddAttributes(pugi::xml_node element, Element& table) {
    for (const pugi::xml_attribute attribute : element.attributes()) {
      table.Add(attribute.name(), Kind::kText, Locate(attribute.name())).text = attribute.value();
    }
  }

  void Fill(pugi::xml_node element, Element& table) {
    if (depth_ == limits::kMaxDocumentNesting) {
      report_.Error(table.where, "this nests past the limit of {} levels", depth_);
      return;
    }
    ++depth_;
    AddAttributes(element, table);
    for (const pugi::xml_node child : element.children()) AddChild(element.name(), child, table);
    --depth_;
  }

  void AddChild(std::string_view parent, pugi::xml_node child, Element& table) {
    const std::string_view name = child.name();
    if ((parent == "template" && (name == "object" || name == "tileset")) ||
        (parent == "tile" && name == "objectgroup") || name == "tileoffset") {
      Fill(child, table.Add(name, Kind::kTable, Locate(child)));
    } else if (name == "tileset" || name == "tile" || name == "object") {
      Fill(child, Append(table, std::string(name) + "s", child));
    } else if (name == "layer" || name == "objectgroup" || name == "imagelayer" ||
               name == "group") {
      Element& layer = Append(table, "layers", child);
      layer.Add("type", Kind::kText, layer.where).text = name == "layer" ? "tilelayer" : name;
      Fill(child, layer);
    } else if (name == "properties") {
      for (const pugi::xml_node property : child.children("property")) {
        FillProperty(property, Append(table, "properties", property));
      }
    } else if (name == "image") {
      AddImage(child, table);
    } else if (name == "animation") {
      for (const pugi::xml_node frame : child.children("frame")) {
        AddAttributes(frame, Append(table, "animation", frame));
      }
    } else if (name == "item") {
      FillProperty(child, Append(table, "items", child));
    } else if (name == "data") {
      AddAttributes(child, table);
      AddTiles(child, table);
    } else if (name == "polygon" || name == "polyline") {
      AddPoints(child, table.Add(name, Kind::kList, Locate(child)));
    } else if (name == "ellipse" || name == "capsule" || name == "point" || name == "text") {
      table.Add(name, Kind::kBool, Locate(child)).truth = true;
    }
  }

  void AddImage(pugi::xml_node element, Element& table) {
    for (const auto& [attribute, key] : {std::pair("source", "image"),
                                         {"width", "imagewidth"},
                                         {"height", "imageheight"},
                                         {"trans", "transparentcolor"}}) {
      if (const pugi::xml_attribute found = element.attribute(attribute); !found.empty()) {
        table.Add(key, Kind::kText, Locate(element)).text = found.value();
      }
    }
  }

  // Gives the property a "value" of its type, from wherever XML keeps that.
  void FillProperty(pugi::xml_node element, Element& property) {
    Fill(element, property);
    std::vector<Element> members = CustomReader().Read(Fields(property, report_));
    std::erase_if(property.children, [](const Element& node) { return node.key == "properties"; });
    if (property.Find("value") == nullptr) {
      property.Add("value", Kind::kText, property.where).text = element.text().get();
    }
    Element& value = *property.Find("value");
    const std::string_view type = element.attribute("type").value();
    if (type == "class") {
      value.kind = Kind::kTable;
      value.children = std::move(members);
    } else if (type == "list") {
      value.kind = Kind::kList;
      if (Element* items = property.Find("items")) value.children = std::move(items->children);
    } else if (type == "bool") {
      value.kind = Kind::kBool;
      value.truth = value.text == "true" || value.text == "1";
    } else if (type == "int" || type == "float" || type == "object") {
      if (const std::optional<double> number = ParseNumber(value.text)) value.SetNumber(*number);
    }
  }

  void AddTiles(pugi::xml_node element, Element& table) {
    if (!element.child("chunk").empty()) {
      for (const pugi::xml_node chunk : element.children("chunk")) {
        Element& entry = Append(table, "chunks", chunk);
        AddAttributes(chunk, entry);
        AddTileText(chunk, entry);
      }
    } else {
      AddTileText(element, table);
    }
  }

  // <tile> elements become CSV.
  void AddTileText(pugi::xml_node element, Element& table) {
    const pugi::xml_node text = element.text().data();
    Element& data =
        table.Add("data", Kind::kText, text.empty() ? table.where : Locate(text.value()));
    for (const pugi::xml_node child : element.children()) {
      if (child.name() == std::string_view("tile")) {
        data.text.append(child.attribute("gid").as_string("0")).push_back(',');
      } else {
        data.text += child.value();
      }
    }
  }

  static void AddPoints(pugi::xml_node element, Element& list) {
    for (const absl::string_view pair :
         absl::StrSplit(element.attribute("points").value(), ' ', absl::SkipEmpty())) {
      const std::pair<std::string, std::string> xy = absl::StrSplit(pair, ',');
      Element& point = list.Add(list.key, Kind::kTable, list.where);
      point.Add("x", Kind::kText, list.where).text = xy.first;
      point.Add("y", Kind::kText, list.where).text = xy.second;
    }
  }

  std::string buffer_;
  source::Locator locator_;
  source::Report& report_;
  size_t depth_ = 0;
};

}  // namespace

std::optional<Element> ParseXml(const source::File& file, source::Report& report) {
  return Translator(file, report).Translate();
}

}  // namespace realmkeep::tiled
