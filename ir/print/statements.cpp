#include "ir/print/statements.h"

#include <fmt/format.h>

#include <utility>

#include "ir/spelling.h"

namespace plumbline::ir::printing {
namespace {

void append(std::string& list, const std::string& item) { list += list.empty() ? item : ", " + item; }

std::string position(const std::string& axis, Bound bound) {
  const std::int64_t offset = std::int64_t{bound.offset} + bound.from_end;
  const std::string base = axis + (bound.from_end ? "[-1]" : "[0]");
  return offset == 0 ? base : fmt::format("{} {} {}", base, offset < 0 ? '-' : '+', std::abs(offset));
}

}  // namespace

std::string StatementPrinter::operator()(const Body& body, int depth) {
  add_body(body, depth);
  return std::exchange(text_, {});
}

void StatementPrinter::add_line(int depth, const std::string& text) {
  text_.append(4 * static_cast<std::size_t>(std::max(depth, 0)), ' ').append(text) += '\n';
}

void StatementPrinter::add_body(const Body& body, int depth) {
  if (body.empty()) add_line(depth, "\"nothing\"");  // GTScript has no `pass`.
  for (const StmtRef& stmt : body) add(*stmt, depth);
}

void StatementPrinter::add(const Stmt& stmt, int depth) {
  visit_gtscript([&](const auto& node) { add(node, depth); }, stmt.node);
}

/// What must follow a target's name, if this is its first assignment and would give it another type or other axes.
std::string StatementPrinter::annotation(FieldId id, Type implied, Axes axes) {
  if (!whole_file_ || !assigned_.insert(id).second) return "";
  const Field& field = program_.fields[id];
  if (is_parameter(field.role) || field.fill) return "";
  if (field.role == Role::ScanLocal || (field.axes == kIJK && axes == kIJK)) {
    return field.type == implied ? "" : ": " + print_.type(field.type);
  }
  return field.type == implied && field.axes == axes ? "" : ": " + print_.field_type(field);
}

/// The name of a target that cannot carry an annotation, after a line that declares it if need be.
std::string StatementPrinter::declared(FieldId id, Type implied, Axes axes, int depth) {
  const std::string type = annotation(id, implied, axes);
  if (!type.empty()) add_line(depth, print_.name(id) + type);
  return print_.name(id);
}

void StatementPrinter::add(const Assign& assign, int depth) {
  const Expr& value = unconverted(*assign.value);
  std::string target = print_.access(assign.target);
  target += annotation(assign.target.field, value.type, kIJK);
  add_line(depth, target + " = " + print_(value));
}

void StatementPrinter::add(const If& first, int depth) {
  for (const If* branch = &first; branch;) {
    add_line(depth, fmt::format("{} {}:", branch == &first ? "if" : "elif", print_(*branch->condition)));
    add_body(branch->then_body, depth + 1);
    const Body& rest = branch->else_body;
    branch = rest.size() == 1 ? std::get_if<If>(&rest.front()->node) : nullptr;
    if (branch || rest.empty()) continue;
    add_line(depth, "else:");
    add_body(rest, depth + 1);
  }
}

void StatementPrinter::add(const While& loop, int depth) {
  add_line(depth, fmt::format("while {}:", print_(*loop.condition)));
  add_body(loop.body, depth + 1);
}

void StatementPrinter::add(const For& loop, int depth) {
  const Type implied =
      promote(promote(program_.literal_int, loop.start->type), promote(loop.stop->type, loop.step->type));
  const std::string counter = declared(loop.counter, implied, kIJK, depth);
  const std::string start = print_(*loop.start), stop = print_(*loop.stop), step = print_(*loop.step);
  const std::string range = step != "1"    ? fmt::format("{}, {}, {}", start, stop, step)
                            : start != "0" ? start + ", " + stop
                                           : stop;
  add_line(depth, fmt::format("for {} in range({}):", counter, range));
  add_body(loop.body, depth + 1);
}

std::string StatementPrinter::span(const Span& span, const char* axis) {
  const auto at = [&](const std::optional<Bound>& bound) { return bound ? position(print_.word(axis), *bound) : ""; };
  const bool point = span.start && span.end == Bound{span.start->from_end, span.start->offset + 1};
  return point ? at(span.start) : at(span.start) + ":" + at(span.end);
}

void StatementPrinter::add(const Region& region, int depth) {
  add_line(depth, fmt::format("with {}({}[{}, {}]):", print_.word("horizontal"), print_.word("region"),
                              span(region.i, "I"), span(region.j, "J")));
  add_body(region.body, depth + 1);
}

void StatementPrinter::add(const Scan& scan, int depth) {
  const std::string name = preamble_.fresh_name(fmt::format("scan_{}", ++scans_));
  if (whole_file_) {
    std::string stencil = std::exchange(text_, "\n\n");
    add_operator(scan, name, 0);
    preamble_.operators += std::exchange(text_, std::move(stencil));
  } else {
    add_operator(scan, name, depth);
  }
  std::string targets, arguments;
  for (const Scan::Member& member : scan.members)
    append(targets, declared(member.target, member.init->type, kIJK, depth));
  for (const Scan::Argument& argument : scan.arguments) append(arguments, print_(*argument.value));
  add_line(depth, fmt::format("{} = {}({})", targets, name, arguments));
}

void StatementPrinter::add_operator(const Scan& scan, const std::string& name, int depth) {
  std::string members, inits, results;
  for (const Scan::Member& member : scan.members) {
    assigned_.insert(member.carry);
    append(members, print_.name(member.carry));
    append(inits, print_.constant(*member.init));
    append(results, print_(unconverted(*member.next)));
  }
  const bool tuple = scan.members.size() != 1;
  std::string carry = tuple ? "carry" : members;
  while (tuple && preamble_.names.contains(carry)) carry += '_';
  std::string parameters = carry;
  for (const Scan::Argument& argument : scan.arguments) {
    assigned_.insert(argument.local);
    append(parameters, print_.name(argument.local));
  }
  preamble_.additions.insert("scan_operator");
  add_line(depth, fmt::format("@scan_operator(axis={}, forward={}, init={})", print_.word("K"),
                              scan.forward ? "True" : "False", tuple ? "(" + inits + ")" : inits));
  add_line(depth, fmt::format("def {}({}):", name, parameters));
  if (tuple) add_line(depth + 1, members + " = " + carry);
  for (const StmtRef& stmt : scan.body) add(*stmt, depth + 1);
  add_line(depth + 1, "return " + results);
}

void StatementPrinter::add(const Reduce& reduce, int depth) {
  const Axes kept{!reduce.over.i, !reduce.over.j, !reduce.over.k};
  std::string targets;
  for (const FieldId target : reduce.targets) append(targets, declared(target, reduce.value->type, kept, depth));
  const std::string& function = *preamble_.additions.emplace(spelling_of(reduce.kind)).first;
  add_line(depth, fmt::format("{} = {}({}, over={})", targets, function, print_(*reduce.value),
                              print_.word(spelling_of(reduce.over))));
}

}  // namespace plumbline::ir::printing
