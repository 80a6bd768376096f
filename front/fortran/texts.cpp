// Characters, and printing. Neither is judged. A constant text is followed as a number that stands for it, so that it
// can be copied and compared. Any other is unknown, and a run stops if that comes to matter.
#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {
namespace {

/// A text's number is its length without trailing blanks, plus a multiple of this.
constexpr std::int64_t kLongestText = 1 << 20;
constexpr DataType kAnyText{DataType::Base::Character, 1};

std::string trimmed(const std::string& text) { return text.substr(0, text.find_last_not_of(' ') + 1); }

}  // namespace

Operand Lowering::text(const std::string& constant) {
  const std::string bare = trimmed(constant);
  const std::int64_t number =
      texts_.try_emplace(bare, std::ssize(texts_) * kLongestText + std::ssize(bare)).first->second;
  Operand operand = Operand::of(ir::make_integer(number));
  operand.type = kAnyText, operand.type.length = std::ssize(constant), operand.text = constant;
  return operand;
}

Operand Lowering::unknown(const DataType& type, const SourcePos& pos) {
  const ir::FieldId field = add_field("this expression", type.stored(), pos, true);
  program_.fields[field].is_text = true;
  Operand operand = Operand::of(read({field}, pos));
  operand.type = type;
  return operand;
}

Operand Lowering::text_of_length(const Operand& operand, std::optional<std::int64_t> length, const SourcePos& pos) {
  if (!length) return operand;
  if (operand.text)
    return text(fmt::format("{:{}.{}}", *operand.text, std::clamp<std::int64_t>(*length, 1, kLongestText - 1),
                            std::max<std::int64_t>(*length, 0)));
  DataType type = kAnyText;
  type.length = length;
  return elementwise(type, {operand, unknown(type, pos)}, pos, [length, pos](const std::vector<ExprRef>& x) {
    const ExprRef used = binary(ir::BinaryOp::Modulo, x[0], ir::make_integer(kLongestText), pos);
    return select(binary(ir::BinaryOp::LessEqual, used, ir::make_integer(*length), pos), x[0], x[1], pos);
  });
}

Operand Lowering::text_operation(const Node& node, const Operand& a, const Operand& b) {
  if (node.text == "//" && a.text && b.text) return text(*a.text + *b.text);
  if (node.text != "==" && node.text != "/=") {
    const Operand result = unknown(node.text == "//" ? kAnyText : DataType{DataType::Base::Logical}, node.pos);
    return elementwise(result.type, {result, a, b}, node.pos, [](const std::vector<ExprRef>& x) { return x[0]; });
  }
  return elementwise({DataType::Base::Logical}, {a, b}, node.pos, [&node](const std::vector<ExprRef>& x) {
    return binary(node.text == "==" ? ir::BinaryOp::Equal : ir::BinaryOp::NotEqual, x[0], x[1], node.pos);
  });
}

std::optional<Operand> Lowering::text_intrinsic(const Node& call) {
  static const std::set<std::string> kMakeTexts{"adjustl", "adjustr", "char", "achar", "new_line", "repeat"};
  static const std::set<std::string> kMakeIntegers{"index", "scan", "verify", "ichar", "iachar"};
  const std::string& name = call[0].text;
  if (kMakeTexts.contains(name) || kMakeIntegers.contains(name)) {
    const Arguments arguments = arguments_of(call);
    const auto is_array = [](const Argument& each) { return each.value && each.value->rank() > 0; };
    if (std::ranges::any_of(arguments, is_array)) refuse(call.pos, fmt::format("`{}` of an array", name));
    return unknown(kMakeTexts.contains(name) ? kAnyText : DataType{}, call.pos);
  }
  if (name != "trim" && name != "len" && name != "len_trim") return std::nullopt;
  const Operand given = *arguments_named(call, {"string"}, 1)[0];
  if (!given.type.is(DataType::Base::Character)) reject(call.pos, fmt::format("`{}` takes a character", name));
  if (name == "trim") return given.text ? text(trimmed(*given.text)) : Operand{kAnyText, {}, given.at};
  if (name == "len") return given.type.length ? Operand::of(whole(*given.type.length)) : unknown({}, call.pos);
  if (given.text) return Operand::of(whole(std::ssize(trimmed(*given.text))));
  return elementwise({}, {given}, call.pos, [&call](const std::vector<ExprRef>& x) {
    return converted(Type::Int32, binary(ir::BinaryOp::Modulo, x[0], ir::make_integer(kLongestText), call.pos));
  });
}

/// What is printed has no say in the results, but for the functions that it calls and the counters of its implied
/// `DO`s.
void Lowering::write(const Node& statement) {
  const std::function<void(const Node&)> visit = [&](const Node& part) {
    if (part.is("list")) return std::ranges::for_each(part.children, visit), void();
    if (!part.is("implied-do")) return static_cast<void>(evaluate(part));
    const Operand counter = target({"name", part.text, {}, part.pos});
    const ExprRef step = part[2].is_given() ? integer(part[2]) : whole(1);
    if (counter.variable->access.view != 0) refuse(part.pos, "this counter");
    emit(ir::For{counter.variable->access.field, integer(part[0]), integer(part[1]), step,
                 collect([&] { visit(part[3]); }), true});
  };
  visit(statement[1]);
  for (const Node& control : statement[0].children) {
    const bool is_unit = control.text == "unit" || (control.text.empty() && &control == &statement[0][0]);
    if (control.text == "err") refuse(control.pos, "`ERR=`");
    if (control.text == "iostat") assign(target(control[0]), Operand::of(whole(0)));
    if (control.text == "nml") refuse(control.pos, "a namelist");
    if (control[0].is("star") || control[0].is("other")) continue;
    const Operand value = evaluate(control[0]);
    if (value.type.is(DataType::Base::Character) && (is_unit || control.text == "iomsg"))
      assign(target(control[0]), unknown(kAnyText, statement.pos));
  }
}

}  // namespace plumbline::front::fortran
