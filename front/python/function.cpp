#include "front/python/function.h"

#include <algorithm>
#include <span>

#include "front/python/errors.h"
#include "ir/spelling.h"

namespace plumbline::front {
namespace {

using Lines = std::span<const Line* const>;

SourcePos whole(const Line& line) {
  SourcePos pos = line.pos();
  pos.length = static_cast<int>(line.tokens.back().text.end() - line.tokens.front().text.begin());
  return pos;
}

void make_foreign(Statement& statement, std::string what) {
  statement.form = Form::Foreign;
  statement.parts = {Node{Kind::Opaque, std::move(what)}};
}

class FunctionReader {
 public:
  explicit FunctionReader(const Line& def) : function_{&def} {}

  Function run() {
    read_signature();
    function_.body = read_body(function_.line->body);
    return std::move(function_);
  }

 private:
  void read_signature() {
    Cursor cursor(*function_.line, 1);
    function_.name = cursor.name();
    std::set<std::string> names;
    bool keyword_only = false;
    for (cursor.expect("("); !cursor.accept(")");) {
      if (cursor.peek() == "**" || (cursor.peek() == "*" && cursor.peek(1) != ",")) {
        illegal(function_.name.pos, "signature", "GT4Py has no `*args` or `**kwargs`", "name each parameter");
      }
      if (cursor.accept("*")) {
        keyword_only = true;
      } else if (!cursor.accept("/")) {
        Parameter& parameter = function_.parameters.emplace_back(Parameter{cursor.name()});
        if (!names.insert(parameter.name.text).second) {
          illegal(parameter.name.pos, "signature", fmt::format("two parameters are called `{}`", parameter.name.text),
                  "rename one");
        }
        if (cursor.accept(":")) parameter.annotation = cursor.expression();
        if (cursor.accept("=")) parameter.fallback = cursor.expression();
        if (!keyword_only) ++function_.positional;
      }
      if (cursor.peek() != ")") cursor.expect(",");
    }
    if (cursor.accept("->")) function_.result = cursor.expression();
    cursor.finish();
  }

  std::vector<Statement> read_body(Lines lines) {
    std::vector<Statement> body;
    while (!lines.empty()) {
      const Line& line = *lines.front();
      if (line.is("elif") || line.is("else")) {
        illegal(line.pos(), "syntax", fmt::format("this `{}` follows no `if`", line.word(0)),
                "indent it like its `if`");
      }
      const bool text =
          line.tokens.front().kind == Token::Kind::String && line.tokens.back().kind == Token::Kind::String;
      if (text || (line.is("from") && line.word(1) == "__gtscript__") || imports_from_gt4py(line, "__gtscript__")) {
        lines = lines.subspan(1);
      } else {
        body.push_back(read_statement(lines));
      }
    }
    return body;
  }

  /// As in `from gt4py.cartesian.__externals__ import`, a longer spelling of the same thing.
  static bool imports_from_gt4py(const Line& line, std::string_view module) {
    return line.is("from") && line.word(1) == "gt4py" && line.word(line.find("import") - 1) == module;
  }

  /// Takes the statement, with its `elif` and `else` clauses, off the front of `lines`.
  Statement read_statement(Lines& lines) {
    const Line& line = *lines.front();
    lines = lines.subspan(1);
    Statement statement{Form::Foreign, whole(line)};
    const Descent descent(depth_, statement.pos);
    read_line(line, statement);
    if (statement.form == Form::Foreign) return statement;
    statement.body = read_body(line.body);
    if (lines.empty() || line.body.empty() || statement.form == Form::With) return statement;
    if (statement.form == Form::If && lines.front()->is("elif")) {
      statement.otherwise.push_back(read_statement(lines));
    } else if (lines.front()->is("else")) {
      Cursor(*lines.front(), 1).finish();
      statement.else_pos = lines.front()->pos();
      statement.otherwise = read_body(lines.front()->body);
      lines = lines.subspan(1);
    }
    return statement;
  }

  void read_line(const Line& line, Statement& statement) {
    Cursor cursor(line, 1);
    std::vector<Node>& parts = statement.parts;
    if (line.is("if") || line.is("elif") || line.is("while")) {
      statement.form = line.is("while") ? Form::While : Form::If;
      parts.push_back(cursor.expression());
    } else if (line.is("for")) {
      statement.form = Form::For;
      note_assigned(parts.emplace_back(cursor.targets()));
      cursor.expect("in");
      parts.push_back(cursor.expressions());
    } else if (line.is("with")) {
      statement.form = Form::With;
      Node items = cursor.expressions();
      parts = items.kind == Kind::Tuple ? std::move(items.parts) : std::vector<Node>{items};
    } else if (line.is("return")) {
      statement.form = Form::Return;
      function_.returns.push_back(statement.pos);
      if (cursor.done()) return make_foreign(statement, "a `return` without a value");
      parts.push_back(cursor.expressions());
    } else if ((line.is("from") && line.word(1) == "__externals__") || imports_from_gt4py(line, "__externals__")) {
      return read_externals(line, statement);
    } else if (ir::is_python_keyword(line.word(0)) || !line.body.empty() || line.is("@")) {
      return make_foreign(statement, fmt::format("`{}`", line.word(0)));
    } else {
      return read_assignment(line, statement);
    }
    cursor.finish();
  }

  static void read_externals(const Line& line, Statement& statement) {
    if (line.find("import") == line.tokens.size()) return make_foreign(statement, "this import");
    Cursor cursor(line, line.find("import") + 1);
    statement.form = Form::Externals;
    const bool bracketed = cursor.accept("(");
    do {
      statement.parts.push_back(cursor.name());
      if (cursor.peek() == "as") return make_foreign(statement, "an external imported with `as`");
    } while (cursor.accept(",") && cursor.peek() != ")");
    if (bracketed) cursor.expect(")");
    cursor.finish();
  }

  void read_assignment(const Line& line, Statement& statement) {
    Cursor cursor(line);
    std::vector<Node>& parts = statement.parts;
    parts.push_back(cursor.expressions());
    statement.form = cursor.done() ? Form::Expression : Form::Assign;
    if (const std::string_view op = cursor.peek(); op.size() > 1 && op.ends_with('=') && cursor.accept(op)) {
      Node value{Kind::Binary, std::string(op.substr(0, op.size() - 1)), statement.pos, {parts[0]}};
      value.parts.push_back(cursor.expressions());
      parts.push_back(std::move(value));
      statement.in_place = true;
    } else if (!cursor.done()) {
      note_assigned(parts[0]);
      if (cursor.accept(":")) {
        statement.form = Form::Declare;
        parts.push_back(cursor.expression());
        if (cursor.done()) return;
      }
      cursor.expect("=");
      parts.push_back(cursor.expressions());
      if (cursor.peek() == "=") return make_foreign(statement, "a chain of assignments");
    }
    cursor.finish();
  }

  void note_assigned(const Node& target) {
    if (target.kind == Kind::Name) function_.assigned.insert(target.text);
    if (target.kind != Kind::Tuple && target.kind != Kind::Starred) return;
    for (const Node& member : target.parts) note_assigned(member);
  }

  Function function_;
  int depth_ = 0;
};

}  // namespace

bool decorated_with(const Line& def, std::string_view name) {
  return std::ranges::any_of(def.decorators(),
                             [&](const Line* line) { return line->word(line->find("(") - 1) == name; });
}

Function parse_function(const Line& def) { return FunctionReader(def).run(); }

}  // namespace plumbline::front
