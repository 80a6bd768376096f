// A module may change what it imports, as in `constants.GRAV = 9.8`. The text of `constants` then no longer tells.
#include "ir/parse/errors.h"
#include "ir/parse/module.h"

namespace plumbline::ir::front {
namespace {

struct Patch {
  std::string name;
  SourcePos pos;
};

bool is_mutator(std::string_view method) {
  constexpr std::string_view kAll = " update setdefault pop popitem clear append extend insert remove sort reverse ";
  return kAll.find(fmt::format(" {} ", method)) != std::string_view::npos;
}

bool is_store(std::string_view op) {
  return op.ends_with('=') && op != "==" && op != "!=" && op != "<=" && op != ">=" && op != ":=";
}

/// Whether the token at `at` is part of an assignment's targets.
bool is_in_target(const Line& line, std::size_t at) {
  for (; at < line.tokens.size() && line.body.empty(); ++at) {
    if (line.tokens[at].kind == Token::Kind::Operator && line.tokens[at].brackets == 0 && is_store(line.word(at)))
      return true;
  }
  return line.is("del");
}

/// The member that is changed by the chain of names at `at`, whose first one was imported as `origin`.
std::optional<Patch> patch_at(const Line& line, std::size_t at, const std::string& origin) {
  const std::size_t first = at;
  while (line.word(at + 1) == "." && at + 2 < line.tokens.size()) at += 2;
  const auto member = [&](std::size_t n) {
    return Patch{n == first ? origin : std::string(line.word(n)), line.pos(n)};
  };
  const std::string_view next = line.word(at + 1), label = line.word(at + 2);
  if (next == "(") return at > first && is_mutator(line.word(at)) ? std::optional(member(at - 2)) : std::nullopt;
  if (line.word(first - 2) == "setattr" && next == "," && label.size() > 2) {
    return Patch{std::string(label.substr(1, label.size() - 2)), line.pos(at + 2)};
  }
  const bool is_target =
      line.tokens[first].brackets == 0 && (next == "[" || (at > first && next != ":")) && is_in_target(line, at);
  // What follows a colon is an annotation.
  return is_target && first < line.find(":") ? std::optional(member(at)) : std::nullopt;
}

std::vector<Patch> patches_in(const std::deque<Line>& lines, const Bindings& bindings) {
  std::map<std::string_view, std::string> origins;
  for (const auto& [key, bound] : bindings.by_scope) {
    for (const Binding& binding : bound) {
      if (binding.how == Binding::How::Import)
        origins[key.second] = binding.detail.substr(binding.detail.rfind('.') + 1);
    }
  }
  const bool has_star = origins.erase("*") > 0;
  std::vector<Patch> patches;
  for (const Line& line : lines) {
    for (std::size_t at = 0; at < line.tokens.size(); ++at) {
      if (line.tokens[at].kind != Token::Kind::Name || line.word(at - 1) == ".") continue;
      const auto origin = origins.find(line.word(at));
      const bool may_be_starred = has_star && !line.scope().parent;
      if (origin == origins.end() && !may_be_starred) continue;
      if (auto patch = patch_at(line, at, origin == origins.end() ? std::string(line.word(at)) : origin->second))
        patches.push_back(*patch);
    }
  }
  return patches;
}

}  // namespace

/// With the packages above them. One that cannot be read is no reason to refuse a stencil that does not need it.
void Module::load_imports_of(const File& file) {
  std::vector<std::string> paths{file.name};
  for (const auto& [key, bound] : file.bindings.by_scope) {
    for (const Binding& binding : bound) {
      if (binding.how != Binding::How::Import) continue;
      std::string path = absolute_path(binding.detail, *binding.line);
      for (std::size_t at = binding.token + 1; binding.line->word(at) == "."; at += 2)
        (path += ".") += binding.line->word(at + 1);
      paths.push_back(std::move(path));
    }
  }
  for (const std::string& path : paths) {
    for (std::size_t end = 0; end != std::string::npos;) {
      end = path.find('.', end + 1);
      try {
        load_module(path.substr(0, end));
      } catch (const InputError&) {
        break;
      }
    }
  }
}

void Module::require_unpatched() {
  // The list grows as it is walked.
  for (std::size_t n = 0; n < files_.size() && !borrowed_.empty(); ++n) {
    if (n > 0 || files_.size() > 1) load_imports_of(files_[n]);
    for (const Patch& patch : patches_in(files_[n].lines, files_[n].bindings)) {
      const auto used = borrowed_.find(patch.name);
      if (used == borrowed_.end()) continue;
      const std::string spelled = dotted_name(used->second);
      unreadable(used->second.pos, "unknown-constant",
                 fmt::format("`{}` may be changed after its module is imported", spelled),
                 fmt::format("give its value with `-D {}=VALUE`", spelled), {{patch.pos, "here"}});
    }
  }
}

}  // namespace plumbline::ir::front
