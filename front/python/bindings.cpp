#include "front/python/bindings.h"

#include <algorithm>
#include <set>

#include "front/python/phrase.h"

namespace plumbline::front {
namespace {

using How = Binding::How;

class Finder {
 public:
  Bindings found;

  void add(const Line& line) {
    line_ = &line;
    scope_ = &line.scope();
    bound_.clear();
    const std::size_t size = line.tokens.size();
    if (line.is("import") || line.is("from")) return add_imports();
    if (line.is("global") || line.is("nonlocal")) {
      for (const Token& token : line.tokens) declared_.emplace(scope_, token.text);
    } else if ((line.is("def") || line.is("class")) && size > 1) {
      bind(1, How::Definition);
      if (line.is("def")) add_parameters();
    } else if (line.is("for")) {
      add_targets(1, line.find("in"), How::Unknown, "is a loop's variable");
    } else if (line.is("del")) {
      add_targets(1, size, How::Unknown, "is deleted");
    } else if (line.is("case") && !line.body.empty()) {
      for (std::size_t at = 1; at < line.find("if"); ++at) {
        if (is_variable(line, at) && line.word(at + 1) != ".") bind(at, How::Unknown, "is bound by a pattern");
      }
    } else if (line.body.empty()) {
      add_assignment();
    }
    for (std::size_t at = 0; at < size; ++at) add_mention(at);
  }

 private:
  void bind(std::size_t at, How how, std::string detail = "") { bind_as(line_->word(at), at, how, std::move(detail)); }

  void bind_as(std::string_view name, std::size_t at, How how, std::string detail) {
    bound_.insert(at);
    if (scope_->parent && declared_.contains({scope_, name})) {
      found.shared.try_emplace(name, Binding{How::Unknown, line_, at, "is set by a function"});
    } else {
      found.by_scope[{scope_, name}].push_back({how, line_, at, std::move(detail)});
    }
  }

  void add_imports() {
    const Line& line = *line_;
    const std::size_t keyword = line.find("import");
    std::string module;
    for (std::size_t at = 1; at < keyword; ++at) module += line.word(at);
    const std::string prefix = module.empty() || module.ends_with('.') ? module : module + ".";
    for (std::size_t at = keyword + 1; at < line.tokens.size(); ++at) {
      if (line.word(at) == "*") bind(at, How::Import, module);
      if (line.tokens[at].kind != Token::Kind::Name) continue;
      const std::size_t first = at;
      std::string path = prefix + std::string(line.word(at));
      for (; line.word(at + 1) == "."; at += 2) (path += ".") += line.word(at + 2);
      if (line.word(at + 1) == "as" && at + 2 < line.tokens.size()) {
        bind(at += 2, How::Import, path);
      } else {
        bind(first, How::Import, prefix + std::string(line.word(first)));
      }
    }
  }

  void add_parameters() {
    const Line& line = *line_;
    for (std::size_t at = 2; at < line.tokens.size(); ++at) {
      const std::string_view before = line.word(at - 1);
      const bool starts = before == "(" || before == "," || before == "*" || before == "**";
      if (!starts || line.tokens[at].brackets != 1 || !is_variable(line, at)) continue;
      bound_.insert(at);
      found.by_scope[{line_, line.word(at)}].push_back(
          {How::Unknown, line_, at, "is a parameter of a Python function"});
    }
  }

  void add_assignment() {
    const Line& line = *line_;
    const std::size_t end = line.find("lambda"), colon = line.find(":");
    std::size_t start = 0;
    for (std::size_t at = 0; at < end; ++at) {
      if (line.tokens[at].brackets > 0) continue;
      if (is_augmented(line.word(at))) return add_targets(0, at, How::Unknown, "is changed in place");
      if (line.word(at) != "=") continue;
      add_targets(start, std::min(at, colon), How::Assignment, "");
      start = at + 1;
    }
  }

  void add_targets(std::size_t at, std::size_t end, How how, const char* detail) {
    const Line& line = *line_;
    for (; at < end; ++at) {
      if (!is_variable(line, at)) continue;
      const std::string_view next = line.word(at + 1);
      if (next != "." && next != "[" && next != "(") {
        bind(at, how, detail);
        continue;
      }
      const int brackets = line.tokens[at].brackets;
      while (at + 1 < end && (line.tokens[at + 1].brackets > brackets || line.word(at + 1) != ",")) ++at;
    }
  }

  void add_mention(std::size_t at) {
    if (!is_variable(*line_, at) || bound_.contains(at)) return;
    if (line_->word(at - 1) == "as") return bind(at, How::Unknown, "is bound by `as`");
    if (line_->word(at + 1) == ":=") bind(at, How::Unknown, "is bound by `:=`");
  }

  const Line *line_ = nullptr, *scope_ = nullptr;
  std::set<std::size_t> bound_;  ///< The tokens of this line that are bindings.
  std::set<std::pair<const Line*, std::string_view>> declared_;
};

}  // namespace

Bindings find_bindings(const std::deque<Line>& lines) {
  Finder finder;
  for (const Line& line : lines) finder.add(line);
  return std::move(finder.found);
}

std::vector<const Binding*> imports_in(const Bindings& bindings) {
  std::vector<const Binding*> imports;
  const auto add = [&](const Binding& binding) {
    if (binding.how == How::Import) imports.push_back(&binding);
  };
  for (const auto& [key, bound] : bindings.by_scope) std::ranges::for_each(bound, add);
  std::ranges::sort(imports, {}, [](const Binding* each) { return std::pair{each->line->order, each->token}; });
  return imports;
}

}  // namespace plumbline::front
