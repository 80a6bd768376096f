#include "front/python/errors.h"

namespace plumbline::front {

void illegal(const SourcePos& pos, std::string_view rule, std::string_view message, std::string_view help,
             std::vector<Note> notes) {
  throw IllegalProgram({pos, std::string(message), std::string(help), std::string(rule), std::move(notes)});
}

void unreadable(const SourcePos& pos, std::string_view rule, std::string_view message, std::string_view help,
                std::vector<Note> notes) {
  throw InputError({pos, std::string(message), std::string(help), std::string(rule), std::move(notes)});
}

void too_deep(const SourcePos& pos) {
  unreadable(pos, "limit", fmt::format("this nests more than {} deep, which is the limit", kMaxDepth),
             "split it up; each term of a sum, each `elif` and each constant defined by another counts as a level");
}

}  // namespace plumbline::front
