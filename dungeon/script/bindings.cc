#include "dungeon/script/bindings.h"

#include <algorithm>
#include <climits>

namespace realmkeep::script {

void Bindings::Use(const std::shared_ptr<const Catalog>& catalog) {
  if (!catalog_.owner_before(catalog) && !catalog.owner_before(catalog_)) return;
  catalog_ = catalog;
  types_ = &catalog->types();
  for (Function& function : functions_) function.type = nullptr;
  members_.assign(types_->size(), {});
}

const Bindings::Function& Bindings::Bind(size_t hook, std::string_view property,
                                         const std::string& name) {
  if (hook >= functions_.size()) functions_.resize(hook + 1);
  Function& function = functions_[hook];
  const PropertyType* const type = types_->Find(property);
  if (function.value == LUA_NOREF) {
    PushDefinition(*type);
    if (lua_getfield(lua_, -1, name.c_str()) == LUA_TFUNCTION) {
      lua_Debug shape;
      lua_pushvalue(lua_, -1);
      lua_getinfo(lua_, ">u", &shape);
      function.parameters = shape.isvararg != 0 ? INT_MAX : shape.nparams;
    }
    function.value = luaL_ref(lua_, LUA_REGISTRYINDEX);
    lua_pop(lua_, 1);
  }
  function.type = type;
  return function;
}

const Bindings::Member* Bindings::SeekMember(uint32_t type, int index) {
  std::vector<Member>& members = members_[type];
  if (members.empty()) {
    members = ListMembers(*types_->FindByNumber(type));
    return FindMember(type, index);
  }
  if (lua_rawlen(lua_, index) <= kMostSharedStringBytes || lua_type(lua_, index) != LUA_TSTRING)
    return nullptr;
  const auto found = std::ranges::find_if(members, [&](const Member& member) {
    return member.field != nullptr && member.field->name() == TextAt(lua_, index);
  });
  return found != members.end() ? &*found : nullptr;
}

std::vector<Bindings::Member> Bindings::ListMembers(const PropertyType& type) {
  const Interpreter::Property* const declared = interpreter_.FindProperty(type.name);
  const google::protobuf::Descriptor& state = *type.defaults->GetDescriptor();
  std::vector<Member> members{{Intern("object"), &type}};
  for (int i = 0; i < state.field_count(); ++i) {
    const FieldDescriptor& field = *state.field(i);
    if (IsDropped(field)) continue;
    const bool is_store = declared != nullptr && std::ranges::count(declared->stores, field.name());
    members.push_back({Intern(field.name()), &type, &field, is_store});
  }
  return members;
}

const void* Bindings::Intern(std::string_view name) {
  luaL_getsubtable(lua_, LUA_REGISTRYINDEX, "members");
  PushText(lua_, name);
  const void* const address = lua_topointer(lua_, -1);
  lua_pushboolean(lua_, 1);
  lua_rawset(lua_, -3);
  lua_pop(lua_, 1);
  return name.size() <= kMostSharedStringBytes ? address : this;
}

void Bindings::PushDefinition(const PropertyType& type) const {
  const Interpreter::Property* const declared = interpreter_.FindProperty(type.name);
  if (declared == nullptr) return lua_pushnil(lua_);
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, declared->definition);
}

}  // namespace realmkeep::script
