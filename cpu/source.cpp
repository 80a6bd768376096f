#include "cpu/source.h"

#include <fmt/core.h>

#include "ir/opt/emit/loop_nest.h"
#include "ir/opt/lower.h"
#include "ir/opt/touch.h"

namespace plumbline::cpu {
namespace {

using opt::Stage;

/// The points that go through a loop in step, until the last of them leaves it.
constexpr int kLanes = 16;

/// glibc has vector forms of these, in libmvec.
bool has_vector_form([[maybe_unused]] const std::string& name) {
#if defined(__x86_64__) && defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
  static const std::set<std::string> names{"acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt",
                                           "cos",  "cosh",  "erf",  "erfc",  "exp",  "log",   "log10",
                                           "pow",  "sin",   "sinh", "tan",   "tanh"};
  return names.contains(name);
#else
  return false;
#endif
}

class SourceWriter final : public opt::LoopNestWriter {
 public:
  SourceWriter(const opt::Plan& plan, CodeStyle style)
      : LoopNestWriter(plan, style.unit_stride), style_(style), simd_(style.vectorise && style.unit_stride) {}

  std::string source(const std::vector<opt::Routine>& routines) {
    for (const opt::Routine& routine : routines) write_routine(routine);
    return prelude() + text();
  }

 private:
  std::string prelude() {
    std::string code;
    for (const opt::MathFunction& function : expressions().math_functions()) {
      const auto* attribute = simd_ && has_vector_form(function.name) ? R"(__attribute__((simd("notinbranch"))) )" : "";
      for (const std::string type : {"double", "float"}) {
        code += fmt::format("extern \"C\" {}{} {}{}({}) noexcept;\n", attribute, type, function.name,
                            type == "float" ? "f" : "", function.arity == 2 ? fmt::format("{0}, {0}", type) : type);
      }
    }
    code += "#define double_from_bits(bits) __builtin_bit_cast(double, bits##LL)\n";
    code += "#define float_from_bits(bits) __builtin_bit_cast(float, bits)\n";
    // GCC 12 turns `double(i64(x))` into `trunc(x)`, which is -0.0 for -0.5. A zero that it cannot see keeps them
    // apart.
    code += "#define truncated(T, x) T(T(x) + T(zero))\nint unseen_zero = 0;\n";
    return code + expressions().helper_definitions("__attribute__((always_inline)) static inline");
  }

  void write_routine(const opt::Routine& routine) {
    line("");
    open(fmt::format("extern \"C\" void {}(const i64* a)", routine.name));
    declare_arguments(routine);
    if (collapses(routine.kernel.schedule)) {
      write_collapse(routine.kernel);
    } else {
      for (const opt::Sweep& sweep : routine.kernel.sweeps) write(sweep);
    }
    close();
  }

  void declare_arguments(const opt::Routine& routine) {
    line(
        "const i64 ni = a[0], nj = a[1], nk = a[2], i0 = a[3], i1 = a[4], j0 = a[5], j1 = a[6], k0 = a[7], k1 = a[8];");
    line("const int zero = unseen_zero;");
    int slot = 9;
    for (std::size_t n = 0; n < routine.fields.size(); ++n) {
      const ir::FieldId id = routine.fields[n];
      const std::string type = fmt::format("{}{}", routine.writes[n] ? "" : "const ", opt::memory_type(field(id).type));
      std::string declaration = field(id).role == ir::Role::Scalar
                                    ? fmt::format("{0} {1} = *({0}*)a[{2}];", type, name(id), slot++)
                                    : fmt::format("{0}* const {1} = ({0}*)a[{2}];", type, name(id), slot++);
      for (const std::string& stride : opt::stride_names(plan(), id, unit_stride())) {
        declaration += fmt::format(" const i64 {} = a[{}];", stride, slot++);
      }
      line(declaration);
    }
  }

  std::string element(const ir::Access& access) override {
    if (field(access.field).role == ir::Role::Scalar) return name(access.field);
    const bool in_register = plan().placements[access.field].storage == opt::Storage::Register;
    return LoopNestWriter::element(access) + (in_step_ && in_register ? "[i - first]" : "");
  }

  void open_loop(std::string_view index, const Span& span) {
    open(fmt::format("for (i64 {0} = {1}; {0} < {2}; ++{0})", index, span.first, span.last));
  }

  /// The points of a stage are independent, which is all that the pragma claims.
  void open_vector_loop(const std::string& clause = "") {
    if (simd_) line("#pragma omp simd" + clause);
    open_loop("i", {"first", "last"});
  }

  void write_points(const Stage& stage) override {
    const Span row = span_along_i(stage);
    const bool loops = opt::holds_loop(stage.body);
    open_loop("j", span_along_j(stage));
    if (loops && simd_ && style_.predicated) {
      write_row_in_step(stage, row);
    } else {
      line(fmt::format("const i64 first = {}, last = {};", row.first, row.last));
      loops ? open_loop("i", {"first", "last"}) : open_vector_loop();
      declare_registers(stage.body);
      write(stage.body);
      close();
    }
    close();
  }

  void write_row_in_step(const Stage& stage, const Span& row) {
    open(fmt::format("for (i64 first = {}, end = {}; first < end; first += {})", row.first, row.last, kLanes));
    line(fmt::format("const i64 last = lesser(first + {}, end);", kLanes));
    for (const ir::FieldId id : registers_of(stage.body)) {
      // A mask as wide as the data that it selects from saves packing and unpacking.
      const ir::Type type = field(id).type == ir::Type::Bool ? ir::Type::Int64 : field(id).type;
      line(fmt::format("{} {}[{}] = {{}};", opt::value_type(type), name(id), kLanes));
    }
    in_step_ = true;
    write_in_step(stage.body);
    in_step_ = false;
    close();
  }

  /// Turns the nest inside out: the stencil's loops stay scalar, and each stretch between them is a loop over lanes.
  void write_in_step(const ir::Body& body) {
    const auto is_loop = [](const ir::StmtRef& stmt) { return std::holds_alternative<ir::While>(stmt->node); };
    for (auto next = body.begin(); next != body.end();) {
      if (is_loop(*next)) {
        write_in_step(std::get<ir::While>((*next++)->node));
        continue;
      }
      open_vector_loop();
      while (next != body.end() && !is_loop(*next)) write(**next++);
      close();
    }
  }

  void write_in_step(const ir::While& loop) {
    open("for (;;)");
    line("i64 running = 0;");
    line(fmt::format("for (int lane = 0; lane < {}; ++lane) running |= {}[lane];", kLanes,
                     name(std::get<ir::Read>(loop.condition->node).access.field)));
    line("if (!running) break;");
    write_in_step(loop.body);
    close();
  }

  void write_collapse(const opt::Kernel& kernel) {
    const opt::Collapse parts = opt::collapse_of(kernel);
    const bool along_i = kernel.schedule == opt::Schedule::CollapseI;
    const bool sums = std::holds_alternative<ir::Binary>(std::get<ir::Assign>(parts.combine->node).value->node);

    open_loop("k", {"k0", "k1"});
    along_i ? open_loop("j", {"j0", "j1"}) : open_loop("i", {"i0", "i1"});
    declare_registers({parts.start});
    write(*parts.start);
    if (simd_ && along_i && sums) line(fmt::format("#pragma omp simd reduction(+ : {})", name(parts.total)));
    along_i ? open_loop("i", {"0", "ni"}) : open_loop("j", {"0", "nj"});
    declare_registers({parts.load});
    write({parts.load, parts.combine});
    close();
    write(*parts.store);
    close();
    close();
  }

  CodeStyle style_;
  bool simd_;
  bool in_step_ = false;
};

}  // namespace

std::string write_source(const opt::Plan& plan, const std::vector<opt::Routine>& routines, CodeStyle style) {
  return SourceWriter(plan, style).source(routines);
}

}  // namespace plumbline::cpu
