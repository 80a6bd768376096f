// Edits that take something away.
#include <algorithm>

#include "fuzz/next/shrink/edits.h"

namespace plumbline::fuzz::next {
namespace {

/// Takes a member out of a tuple, a tuple's type or a named collection's constructor, if it has that many.
void drop_member(Node& node, std::size_t position, bool unwraps) {
  if (node.kind == Kind::Subscript && node[0].is_name("tuple")) {
    drop_member(node.parts[1], position, unwraps);
    if (unwraps && node[1].kind != Kind::Tuple) node = Node(node[1]);
  } else if (node.kind == Kind::Tuple && position < node.parts.size()) {
    node.parts.erase(node.parts.begin() + static_cast<std::ptrdiff_t>(position));
    if (unwraps && node.parts.size() == 1) node = Node(node[0]);
  }
}

template <class Statements, class Visit>
void for_each_statement(Statements& body, const Visit& visit) {
  for (std::size_t n = 0; n < body.size(); ++n) {
    if (visit(body, n)) return;
    for_each_statement(body[n].body, visit), for_each_statement(body[n].otherwise, visit);
  }
}

void drop_result(Manuscript& manuscript, Definition& definition, std::size_t position) {
  const bool is_scan = definition.is("scan_operator");
  const auto in_statement = [&](std::vector<Statement>& body, std::size_t n) {
    if (body[n].form == Form::Return) drop_member(body[n].parts[0], position, !is_scan);
    return false;
  };
  for_each_statement(definition.function.body, in_statement);
  definition.function.result.reset();
  if (is_scan) drop_member(*definition.function.parameters[0].annotation, position, false);
  if (Node* init = keyword_of(definition.decorator, "init")) drop_member(*init, position, false);
  manuscript.for_each_call(definition.name(), [&](Node& call) {
    for (const char* keyword : {"out", "domain"}) {
      if (Node* given = keyword_of(call, keyword)) drop_member(*given, position, true);
    }
  });
}

/// Its parameters get the arrays of the names that it was called with.
void promote(Manuscript& manuscript, const Definition& definition) {
  const Manuscript before = manuscript;
  const auto inherit = [&](const std::string& name, const Node& given) {
    if (!before.inputs.contains(given.text)) return;
    manuscript.inputs[name] = before.inputs.at(given.text);
    manuscript.origins.by_field.erase(name);
    if (before.origins.by_field.contains(given.text))
      manuscript.origins.by_field[name] = before.origins.by_field.at(given.text);
  };
  manuscript.for_each_call(definition.name(), [&](Node& call) {
    for (std::size_t n = 1; n < call.parts.size(); ++n) {
      if (call[n].kind != Kind::Keyword) inherit(definition.function.parameters[n - 1].name.text, call[n]);
      if (call[n].kind == Kind::Keyword && call[n].text != "out") inherit(call[n].text, call[n][0]);
    }
  });
  manuscript.entry = definition.name();
}

Edit on_statement(std::size_t definition, std::size_t number,
                  const std::function<void(std::vector<Statement>&, std::size_t)>& change) {
  return [=](Manuscript& manuscript) {
    std::size_t seen = 0;
    for_each_statement(
        manuscript.definitions[definition].function.body,
        [&](std::vector<Statement>& body, std::size_t n) { return seen++ == number && (change(body, n), true); });
  };
}

void splice(std::vector<Statement>& body, std::size_t at, const std::vector<Statement>& arm) {
  const auto place = body.erase(body.begin() + static_cast<std::ptrdiff_t>(at));
  const auto first = body.insert(place, arm.begin(), arm.end());
  const auto end = std::ranges::find(first, body.end(), Form::Return, &Statement::form);
  if (end != body.end()) body.erase(end + 1, body.end());
}

/// Visits the expressions whose values count, outer ones first.
template <class AnyDefinition, class Visit>
void for_each_value(AnyDefinition& definition, const Visit& visit) {
  const auto descend = [&](const auto& self, auto& node) -> void {
    if (node.kind != Kind::Keyword && node.kind != Kind::Slice && node.kind != Kind::Dict) visit(node);
    for (auto& part : node.parts) self(self, part);
  };
  for_each_statement(definition.function.body, [&](auto& body, std::size_t n) {
    if (!body[n].parts.empty()) descend(descend, body[n].parts.back());
    return false;
  });
}

Edit replacing(std::size_t definition, std::size_t number, const Node& replacement) {
  return [=](Manuscript& manuscript) {
    Node* target = nullptr;
    std::size_t seen = 0;
    for_each_value(manuscript.definitions[definition], [&](Node& node) { target = seen++ == number ? &node : target; });
    *target = replacement;
    manuscript.definitions[definition].function.result.reset();
  };
}

/// Each part of `node`, or else one of that part's own, as in `(a < b)` of `where(a < b, c, d)`.
void add_operands(const Node& node, const std::function<Edit(const Node&)>& edit_to, Edits& edits) {
  for (const Node& part : node.parts) {
    const Node& operand = part.kind == Kind::Keyword ? part[0] : part;
    if (operand.kind == Kind::Number) continue;
    Alternatives& choices = edits.emplace_back(Alternatives{edit_to(operand)});
    for (const Node& inner : operand.parts) {
      choices.push_back(edit_to(inner));
      for (const Node& deeper : inner.parts) choices.push_back(edit_to(deeper));
    }
  }
}

Alternatives leaves_for(const Node& node, const Definition& definition,
                        const std::function<Edit(const Node&)>& edit_to) {
  Alternatives choices;
  for (const front::Parameter& parameter : definition.function.parameters) choices.push_back(edit_to(parameter.name));
  if (node.kind == Kind::Call && node.parts.size() == 2 && node[1].parts.empty() && node[1].kind != Kind::Name)
    return choices;
  for (const char* literal : {"1.5", "2", "True", "float32(1.5)", "int64(2)"})
    choices.push_back(edit_to(front::parse_expression("", literal)));
  return choices;
}

}  // namespace

Edits outer_cuts(const Manuscript& manuscript) {
  Edits edits;
  for (std::size_t at = manuscript.definitions.size(); at-- > 0;) {
    const Definition& definition = manuscript.definitions[at];
    const std::vector<Statement>& body = definition.function.body;
    for (std::size_t n = body.size(); definition.is("program") && body.size() > 1 && n-- > 0;)
      edits.push_back(
          {on_statement(at, n, [](std::vector<Statement>& all, std::size_t own) { splice(all, own, {}); })});
    const bool returns_tuple =
        !body.empty() && body.back().form == Form::Return && body.back().parts[0].kind == Kind::Tuple;
    for (std::size_t n = returns_tuple ? body.back().parts[0].parts.size() : 0;
         n-- > 0 && body.back().parts[0].parts.size() > 1;)
      edits.push_back({[at, n](Manuscript& edited) { drop_result(edited, edited.definitions[at], n); }});
  }
  for (std::size_t at = 0; at < manuscript.definitions.size(); ++at) {
    if (manuscript.definitions[at].is("field_operator") && manuscript.definitions[at].name() != manuscript.entry)
      edits.push_back({[at](Manuscript& edited) { promote(edited, Definition(edited.definitions[at])); }});
  }
  return edits;
}

Edits statement_cuts(const Manuscript& manuscript) {
  Edits edits;
  for (std::size_t at = manuscript.definitions.size(); at-- > 0;) {
    if (manuscript.definitions[at].is("program")) continue;
    std::size_t number = 0;
    for_each_statement(manuscript.definitions[at].function.body, [&](const std::vector<Statement>& body,
                                                                     std::size_t n) {
      const auto give_way_to = [&](const std::vector<Statement>& arm) {
        edits.push_back(
            {on_statement(at, number, [arm](std::vector<Statement>& all, std::size_t own) { splice(all, own, arm); })});
      };
      if (body[n].form == Form::If) give_way_to(body[n].body);
      if (body[n].form != Form::Return) give_way_to(body[n].otherwise);
      return ++number, false;
    });
  }
  return edits;
}

Edits expression_cuts(const Manuscript& manuscript) {
  Edits edits;
  for (std::size_t at = manuscript.definitions.size(); at-- > 0;) {
    const Definition& definition = manuscript.definitions[at];
    std::size_t number = 0;
    for_each_value(definition, [&](const Node& node) {
      const auto edit_to = [&, own = number++](const Node& replacement) { return replacing(at, own, replacement); };
      const bool is_local = node.kind == Kind::Name && definition.function.assigned.contains(node.text) &&
                            std::ranges::count(definition.function.parameters, node.text,
                                               [](const front::Parameter& each) { return each.name.text; }) == 0;
      if (definition.is("program") && node.kind != Kind::Binary) return;
      if (is_local || !node.parts.empty()) edits.push_back(leaves_for(node, definition, edit_to));
      add_operands(node, edit_to, edits);
    });
  }
  return edits;
}

}  // namespace plumbline::fuzz::next
