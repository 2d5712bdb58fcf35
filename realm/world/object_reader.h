#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "dungeon/schema/plan.h"
#include "realm/world/names.h"
#include "realm/world/property_reader.h"
#include "realm/world/sprites.h"

namespace realmkeep::world {

// All that a file may refer to.
struct Vocabulary {
  explicit Vocabulary(const PropertyTypes& property_types);

  const PropertyTypes& types;
  // The standard ones; null in a realm without them.
  const PropertyType* portal;
  const PropertyType* marker;
  const PropertyType* offers;
  const PropertyType* sprite;
  const PropertyType* spawner;
  Names prototypes{"prototype"};
  Names dungeons{"dungeon"};
  Names interactions{"interaction"};
  // Readers add to it.
  mutable SpriteImages images;
};

struct AuthoredId {
  ObjectId id;
  source::Location where;
};

// Reads what prototypes, legends and dungeons have in common: objects and their properties. It
// leaves out what has mistakes, except that an unknown prototype keeps its name.
class ObjectReader {
 public:
  // Notes the ids that it reads in `ids`. Null forbids them, for objects that are made many times.
  ObjectReader(const Vocabulary& vocabulary, source::Report& report,
               std::vector<AuthoredId>* ids = nullptr)
      : vocabulary_(vocabulary), report_(report), ids_(ids) {}

  // A prototype's name, or a table.
  ObjectSpec ReadObject(const source::Element& node);

  // The same for a table that also says where it is `at`, which is left to the caller.
  ObjectSpec ReadPlacedObject(const source::Element& table);

  std::vector<ObjectSpec> ReadContents(const source::Element& list);

  // Reads every entry of the table as a property, except for the keys in `structure`.
  std::vector<Patch> ReadProperties(const source::Element& table,
                                    std::initializer_list<std::string_view> structure);

  void AddProperty(const PropertyType& type, const source::Element& value, Spelling spelling,
                   std::vector<Patch>& patches);

 private:
  ObjectSpec ReadTable(const source::Element& table,
                       std::initializer_list<std::string_view> structure);
  std::string ReadPrototypeName(const source::Element& name);
  ObjectId ReadId(const source::Element& text);
  void ReportUnknown(const source::Element& entry,
                     std::initializer_list<std::string_view> structure);

  const Vocabulary& vocabulary_;
  source::Report& report_;
  std::vector<AuthoredId>* ids_;
};

}  // namespace realmkeep::world
