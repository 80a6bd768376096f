#include "front/python/source.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "front/parse.h"
#include "front/python/errors.h"
#include "support/text.h"

namespace plumbline::front {
namespace {

/// Python reads these forms of mu, phi, epsilon and theta as the Greek letters, so either spells the same name.
constexpr std::pair<std::string_view, std::string_view> kSameLetters[] = {
    {"\u00B5", "\u03BC"}, {"\u03D5", "\u03C6"}, {"\u03F5", "\u03B5"}, {"\u03D1", "\u03B8"}};

}  // namespace

std::shared_ptr<const Source> normalised(const std::shared_ptr<const Source>& source) {
  std::string_view bytes = source->text;
  if (std::ssize(bytes) > kMaxSourceBytes) {
    unreadable({source}, "limit",
               fmt::format("the file is longer than {} MiB, which is the limit", kMaxSourceBytes >> 20),
               "put the stencil in a file of its own");
  }
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    unreadable({source}, "encoding", "the file is UTF-16 or UTF-32, which no compiler reads", "save it as UTF-8");
  }
  if (bytes.find('\0') != std::string_view::npos) {
    unreadable({source}, "encoding", "the file holds NUL bytes, so it is UTF-16 or no text at all",
               "name a source file saved as UTF-8");
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (!bytes.substr(at).starts_with("\r\n")) text += bytes[at] == '\r' ? '\n' : bytes[at];
  }
  text = to_utf8(text);
  for (const auto& [variant, letter] : kSameLetters) {
    for (auto at = text.find(variant); at != std::string::npos; at = text.find(variant, at)) {
      text.replace(at, variant.size(), letter);
    }
  }
  return text == source->text ? source : std::make_shared<const Source>(Source{source->path, std::move(text)});
}

std::shared_ptr<const Source> read_source(const std::filesystem::path& path) {
  const auto source = std::make_shared<Source>(Source{path.string()});
  std::ifstream file(path, std::ios::binary);
  char chunk[1 << 14];
  while (file && std::ssize(source->text) <= kMaxSourceBytes) {
    file.read(chunk, sizeof chunk);
    source->text.append(chunk, static_cast<std::size_t>(file.gcount()));
  }
  if (!file && !file.eof()) {
    unreadable({source}, "unreadable-file", fmt::format("cannot read the file: {}", std::strerror(errno)),
               "name a Python file that holds a stencil, or a Fortran file");
  }
  return normalised(source);
}

}  // namespace plumbline::front
