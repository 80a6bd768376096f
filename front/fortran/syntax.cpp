#include "front/fortran/syntax.h"

#include <fmt/format.h>

#include <deque>

#include "front/fortran/search.h"
#include "front/parse.h"
#include "support/files.h"
#include "support/json.h"
#include "support/process.h"
#include "support/python.h"
#include "support/scratch.h"

namespace plumbline::front::fortran {
namespace {

constexpr int kMostNodesDeep = 1200;
constexpr std::size_t kMostFilesKept = 256;
constexpr std::chrono::seconds kTimeToStart{60};
/// fparser reads about 30 kB a second, but some nests of brackets take it a time that doubles with each.
constexpr std::size_t kLeastBytesASecond = 1000;

/// Starting Python takes longer than a small file does, so each process keeps one.
class SyntaxServer {
 public:
  static Json ask(const Json& request, const SourcePos& file) {
    std::unique_ptr<Process>& server = servers_[job_];
    if (!server || (!server->is_owned() && job_ == kNoJob) || server->has_ended()) server = start();
    server->write(dump(request) + "\n");
    const Clock::time_point deadline =
        Clock::now() + kTimeToStart + std::chrono::seconds(file.source->text.size() / kLeastBytesASecond);
    std::string reply;
    for (bool has_ended = false; !reply.ends_with('\n'); reply += server->take_output()) {
      if (has_ended || Clock::now() > deadline) fail(std::exchange(server, nullptr), has_ended, file);
      server->wait(deadline);
      has_ended = server->has_ended();
    }
    return Json::parse(reply);
  }

  static void prepare(std::int64_t job) {
    std::unique_ptr<Process>& server = servers_[job_ = job];
    if (!server || server->has_ended()) server = start();
  }

  static void abandon(std::int64_t job) { servers_.erase(job); }

 private:
  static constexpr std::int64_t kNoJob = -1;
  static inline std::int64_t job_ = kNoJob;
  static inline std::map<std::int64_t, std::unique_ptr<Process>> servers_;

  static std::unique_ptr<Process> start() {
    const Command command{{python_interpreter(), python_package() / "fortran/serve.py"}, {}};
    return std::make_unique<Process>([&] { static_cast<void>(keep_running(command)); });
  }

  [[noreturn]] static void fail(const std::unique_ptr<Process>& server, bool has_ended, const SourcePos& file) {
    if (!has_ended)
      throw InputError({file, "fparser takes too long on this file", "look for deeply nested calls", "limit"});
    throw InputError({file, "the Python that runs fparser has ended: " + server->take_last_words(),
                      "set PLUMBLINE_PYTHON to a Python of version 3.10 or later that has `fparser`", "no-fparser"});
  }
};

using Sources = std::vector<std::shared_ptr<const Source>>;

Node node_of(const Json& json, const Sources& sources, const SourcePos& around, int depth) {
  Node node{json[0], json[1], {}, around, json[4], json[5]};
  if (const Json& pos = json[3]; !pos.is_null()) node.pos = {sources.at(pos[0]), pos[1], pos[2], pos[3]};
  if (depth > kMostNodesDeep) {
    throw InputError({node.pos, fmt::format("this is nested more than {} deep, which is the limit", kMostNodesDeep),
                      "split it; each operator of a long sum counts", "limit"});
  }
  node.children.reserve(json[2].size());
  for (const Json& child : json[2]) node.children.push_back(node_of(child, sources, node.pos, depth + 1));
  return node;
}

InputError error_of(const Json& error, const std::shared_ptr<const Source>& source) {
  const std::string file = error["file"];
  Diagnostic diagnostic{{file.empty() || file == source->path ? source : read_source(file), error["line"], 1, 0},
                        error["message"],
                        error["help"],
                        error["rule"]};
  if (error.contains("name")) diagnostic.help = advice_on_file(source->path, error["name"]);
  return InputError(std::move(diagnostic));
}

std::shared_ptr<const File> parse_file(const std::shared_ptr<const Source>& source, Json request) {
  const Scratch scratch(std::filesystem::temp_directory_path(), false);
  const Disposable disposable;
  request["text"] = (scratch.path() / "text").string();
  write_file(scratch.path() / "text", source->text);
  const Json reply = SyntaxServer::ask(request, {source});
  if (reply.contains("error")) throw error_of(reply["error"], source);
  Sources sources;
  for (const Json& path : reply["files"])
    sources.push_back(sources.empty() ? source : read_source(path.get<std::string>()));
  File file{source, {}, reply["is_plain"]};
  for (const Json& unit : reply["units"]) file.units.push_back(node_of(unit, sources, {source}, 0));
  return std::make_shared<const File>(std::move(file));
}

}  // namespace

void for_each_node(const Node& node, const std::function<void(const Node&)>& visit) {
  visit(node);
  for (const Node& child : node.children) for_each_node(child, visit);
}

std::shared_ptr<const File> read_syntax(const std::shared_ptr<const Source>& source, const Build& build) {
  static std::deque<std::pair<Json, std::shared_ptr<const File>>> kept;
  const Json request{{"path", source->path},
                     {"include", std::vector<std::string>(build.folders.begin(), build.folders.end())},
                     {"define", build.macros}};
  for (const auto& [asked, file] : kept) {
    if (file->source->path == source->path && file->source->text == source->text && asked == request) return file;
  }
  if (kept.size() == kMostFilesKept) kept.pop_front();
  return kept.emplace_back(request, parse_file(source, request)).second;
}

void refuse(const SourcePos& pos, const std::string& what) {
  throw InputError(
      {pos, "Plumbline does not read " + what, "see \"Fortran\" in the manual for what it reads", "unsupported"});
}

void reject(const SourcePos& pos, std::string message, std::string help) {
  throw IllegalProgram({pos, std::move(message), std::move(help), "not-fortran"});
}

}  // namespace plumbline::front::fortran

void plumbline::front::prepare_job(std::int64_t job) { fortran::SyntaxServer::prepare(job); }
void plumbline::front::abandon_job(std::int64_t job) { fortran::SyntaxServer::abandon(job); }
