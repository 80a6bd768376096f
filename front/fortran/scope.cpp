#include "front/fortran/scope.h"

namespace plumbline::front::fortran {

Scope::Scope(const Node& node, Scope* host, const File* file) : node(node), host(host), file(file) {
  for (const Node& member : node.children) add(member);
  for (const Node* set : data_sets) mark_data((*set)[0]);
}

Symbol& Scope::declare(const std::string& name, const SourcePos& pos) {
  const bool is_type = node.is("type-definition");
  const auto [symbol, is_new] = symbols.try_emplace(name, Symbol{name, pos, is_type ? host : this});
  if (is_new && is_type) ordered.emplace_back(&symbol->second)->attributes.insert("component");
  return symbol->second;
}

Symbol* Scope::find(const std::string& name) {
  const auto found = symbols.find(name);
  return found == symbols.end() ? nullptr : &found->second;
}

void Scope::add_header(const Node& header) {
  for (const Node& dummy : header[0].children)
    ordered.emplace_back(&declare(dummy.text, dummy.pos))->attributes.insert("dummy");
  if (!header[1].is_given()) return;
  result = &declare(header[1].text, header.pos);
  result->attributes.insert("result");
  if (header[2].is_given()) result->type = &header[2];
}

void Scope::add(const Node& member) {
  if (member.is("header")) return add_header(member);
  if (member.is("use") || member.is("use-only")) return uses.push_back(&member);
  if (member.is("implicit")) return implicits.push_back(&member);
  if (member.is("interface")) return add_interface(member);
  if (member.is("type-definition")) return add_type(member);
  if (member.is("declare")) {
    for (const Node& entity : member.children) add_entity(entity);
  } else if (member.is("data")) {
    for (const Node& set : member.children) data_sets.push_back(&set);
  } else if (member.is_procedure()) {
    declare(member.text, member.pos).procedure = &inner.emplace_back(member, this, file);
  } else if (member.is("access") || member.is("save-all")) {
    saves_all |= member.is("save-all");
    is_private_ |= member.text == "private" && member.children.empty();
  } else if (!member.is("plain") && !member.is("attribute")) {
    body.push_back(&member);
  }
}

void Scope::add_entity(const Node& entity) {
  Symbol& symbol = declare(entity.text, entity.pos);
  for (const Node& part : entity.children) {
    if (part.is("type")) symbol.type = &part, symbol.pos = entity.pos;
    if (part.is("dimensions")) symbol.dimensions = &part;
    if (part.is("length")) symbol.length = &part[0];
    if (part.is("initial")) symbol.initial = &part[0];
    if (part.is("attribute")) symbol.attributes.insert(part.text);
  }
}

void Scope::add_interface(const Node& interface) {
  std::vector<const Node*> specifics;
  for (const Node& member : interface.children) {
    if (member.is_procedure()) {
      inner.emplace_back(member, this, file).is_interface_body = true;
      declare(member.text, member.pos).attributes.insert("external");
      specifics.push_back(&member);
    }
    for (const Node& name : member.is("specifics") ? member.from(0) : std::span<const Node>())
      specifics.push_back(&name);
  }
  if (interface.text.empty() || interface.text == "abstract") return;
  std::ranges::copy(specifics, std::back_inserter(declare(interface.text, interface.pos).specifics));
}

void Scope::add_type(const Node& definition) {
  Symbol& symbol = declare(definition.text, definition.pos);
  symbol.components = &inner.emplace_back(definition, this, file);
  for (const Node& part : definition.children) {
    if (part.is("attribute")) symbol.attributes.insert(part.text);
  }
}

void Scope::mark_data(const Node& object) {
  if (object.is("name")) {
    declare(object.text, object.pos).attributes.insert("data");
  } else if (object.is("list")) {
    for (const Node& each : object.children) mark_data(each);
  } else if (!object.children.empty()) {
    mark_data(object.is("implied-do") ? object[3] : object[0]);
  }
}

bool Scope::exports(const std::string& name) const {
  if (const auto own = symbols.find(name); own != symbols.end()) {
    if (own->second.has("public") || own->second.has("private")) return own->second.has("public");
  }
  for (const Node& member : node.children) {
    if (member.is("access") && std::ranges::count(member.children, name, &Node::text) > 0)
      return member.text == "public";
  }
  return !is_private_;
}

bool Scope::has_prefix(std::string_view prefix) const {
  return node.is_procedure() && std::ranges::count(node[0][3].children, prefix, &Node::text) > 0;
}

const Node* Scope::implicit_type(const std::string& name) const {
  static const Node kNone{"none"}, kInteger{"type", "integer", {kNone, kNone}}, kReal{"type", "real", {kNone, kNone}};
  for (const Node* statement : implicits) {
    if (statement->children.empty()) return nullptr;
    for (const Node& rule : statement->children) {
      if (rule.text.find(name[0]) != std::string::npos) return &rule[0];
    }
  }
  if (host && !is_interface_body) return host->implicit_type(name);
  return name[0] >= 'i' && name[0] <= 'n' ? &kInteger : &kReal;
}

bool Scope::mentions(const std::string& name) const {
  bool found = false;
  for (const Node* statement : body)
    for_each_node(*statement, [&](const Node& part) { found |= part.is("name") && part.text == name; });
  return found;
}

}  // namespace plumbline::front::fortran
