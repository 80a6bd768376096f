// The text that makes an object tells what it holds only if nothing changes it, in any file that is imported.
#include "front/python/errors.h"
#include "front/python/module.h"

namespace plumbline::front {

/// With the packages above them. One that cannot be read is no reason to refuse a stencil that does not need it.
void Module::load_imports_of(const File& file) {
  std::vector<std::string> paths{file.name};
  for (const Binding* binding : imports_in(file.bindings)) {
    std::string path = absolute_path(binding->detail, *binding->line);
    changes_.add_import(path, *binding);
    for (std::size_t at = binding->token + 1; binding->line->word(at) == "."; at += 2)
      (path += ".") += binding->line->word(at + 1);
    paths.push_back(std::move(path));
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

/// Once it knows all that is imported, however indirectly.
ChangeFinder& Module::changes() {
  // The list grows as it is walked.
  while (files_followed_ < files_.size()) load_imports_of(files_[files_followed_++]);
  return changes_;
}

/// Nothing for what no file makes, such as a value of `-D`.
std::optional<Phrase> Module::phrase_of(const SourcePos& made) const {
  for (const File& file : files_) {
    if (file.lines.front().source == made.source) return phrase_at(file.lines, made);
  }
  return std::nullopt;
}

void Module::require_unchanged(const SourcePos& made, const Member& member, Suspicion suspicion) {
  const std::optional<Phrase> phrase = phrase_of(made);
  if (!phrase || unchanged_.contains({*phrase, member})) return;
  refuse_if(changes().in_object(*phrase, member, suspicion));
  unchanged_.emplace(*phrase, member);
}

void Module::require_unreplaced(const Binding& binding, const Value& value, const Node& name) {
  const File& file = file_of(*binding.line);
  const bool is_data = !value.as<Definition>() && !value.as<Symbol>() && !value.as<DType>() && !value.as<FieldType>() &&
                       !value.as<ir::Axes>() && !value.as<Construct>();
  if ((!is_data && binding.how == Binding::How::Import) || unreplaced_.contains({&binding, name.text})) return;
  // A file's own functions and types are not worth reading all its imports for.
  ChangeFinder& finder = is_data || files_.size() > 1 ? changes() : changes_;
  if (const auto change = finder.in_module(file, name.text, is_data ? Suspicion::Handing : Suspicion::Naming)) {
    unreadable(name.pos, "unknown-constant", fmt::format("the value of `{}` is not known", name.text),
               fmt::format("give its value with `-D {}=VALUE`", name.text),
               {{change->pos, fmt::format("its module {} here", change->how)}});
  }
  unreplaced_.emplace(&binding, name.text);
}

void Module::refuse_if(const std::optional<Change>& change) {
  if (change) cannot_evaluate(change->pos, fmt::format("what holds the value {} here", change->how));
}

}  // namespace plumbline::front
