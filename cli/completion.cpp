// Completion scripts, made from the commands' own lists of options.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"
#include "verify/registry.h"

namespace plumbline::cli {
namespace {

using Words = std::vector<std::string>;

struct Flag {
  Words names;
  std::string help;
  bool takes_value = false;
  Words values;  ///< Empty where a file's name will do.
};

struct Completion {
  std::string command, summary;
  std::vector<Flag> flags;
  Words arguments;
};

/// CLI11 shows them after the name of the value, as in `NAME:{strict,contract}`.
Words choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t open = type.find('{');
  return open == std::string::npos ? Words() : CLI::detail::split(type.substr(open + 1, type.size() - open - 2), ',');
}

Flag flag_of(const CLI::Option& option) {
  const std::string& help = option.get_description();
  Flag flag{{}, help.substr(0, help.find(" [")), option.get_items_expected_max() > 0, choices_of(option)};
  for (const std::string& name : option.get_lnames()) flag.names.push_back("--" + name);
  for (const std::string& name : option.get_snames()) flag.names.push_back("-" + name);
  if (flag.names.front() != "--backend") return flag;
  for (const backend::BackendRef& backend : verify::our_backends()) flag.values.push_back(backend->name());
  return flag;
}

std::vector<Completion> completions() {
  CLI::App program;
  std::vector<Completion> all;
  for (const CommandEntry& entry : declare_commands(program)) {
    Completion& completion = all.emplace_back(Completion{entry.name, entry.summary});
    for (const CLI::Option* option : program.get_subcommand(entry.name)->get_options()) {
      if (option->nonpositional()) {
        completion.flags.push_back(flag_of(*option));
      } else {
        completion.arguments = choices_of(*option);
      }
    }
  }
  return all;
}

std::string for_bash(const std::vector<Completion>& all) {
  Words commands;
  std::string cases;
  for (const Completion& each : all) {
    Words names;
    commands.push_back(each.command);
    for (const Flag& flag : each.flags) {
      for (const std::string& name : flag.names) {
        names.push_back(name);
        if (flag.values.empty()) continue;
        cases += fmt::format("    '{} {} '*) words='{}' ;;\n", each.command, name, fmt::join(flag.values, " "));
      }
    }
    cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", each.command, fmt::join(names, " "));
    if (!each.arguments.empty())
      cases += fmt::format("    '{} '*) words='{}' ;;\n", each.command, fmt::join(each.arguments, " "));
  }
  return fmt::format(R"(_plumbline() {{
  local words= current=${{COMP_WORDS[COMP_CWORD]}}
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD-1]}} $current" in
{}  esac
  ((COMP_CWORD > 1)) || words='{} --help --version'
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _plumbline plumbline
)",
                     cases, fmt::join(commands, " "));
}

/// For single quotes in any of the shells, and for zsh's brackets and colons.
std::string plain(std::string text) {
  std::erase_if(text, [](char c) { return std::string_view("'`[]:\\").find(c) != std::string_view::npos; });
  return text;
}

std::string for_zsh(const std::vector<Completion>& all) {
  const auto action = [](const Words& values) {
    return values.empty() ? "_files" : fmt::format("({})", fmt::join(values, " "));
  };
  std::string commands, cases;
  for (const Completion& each : all) {
    commands += fmt::format("    '{}:{}'\n", each.command, plain(each.summary));
    cases += fmt::format("    {}) _arguments", each.command);
    for (const Flag& flag : each.flags) {
      for (const std::string& name : flag.names) {
        cases += fmt::format(" \\\n      '*{}[{}]{}'", name, plain(flag.help),
                             flag.takes_value ? ":value:" + action(flag.values) : "");
      }
    }
    cases += fmt::format(" \\\n      '*:argument:{}' ;;\n", action(each.arguments));
  }
  return fmt::format(R"(#compdef plumbline
_plumbline() {{
  local -a commands=(
{}  )
  ((CURRENT > 2)) || {{ _describe command commands; return }}
  shift words && ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _plumbline ]]; then _plumbline "$@"; else compdef _plumbline plumbline; fi
)",
                     commands, cases);
}

std::string for_fish(const std::vector<Completion>& all) {
  std::string script;
  for (const Completion& each : all) {
    script += fmt::format("complete -c plumbline -n __fish_use_subcommand -f -a {} -d '{}'\n", each.command,
                          plain(each.summary));
    const std::string start = fmt::format("complete -c plumbline -n '__fish_seen_subcommand_from {}'", each.command);
    if (!each.arguments.empty()) script += fmt::format("{} -f -a '{}'\n", start, fmt::join(each.arguments, " "));
    for (const Flag& flag : each.flags) {
      script += start;
      for (const std::string& name : flag.names)
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (flag.takes_value)
        script += flag.values.empty() ? " -r" : fmt::format(" -x -a '{}'", fmt::join(flag.values, " "));
      script += fmt::format(" -d '{}'\n", plain(flag.help));
    }
  }
  return script;
}

class Complete final : public Command {
 public:
  void declare(CLI::App& app) override {
    add(app, "SHELL", shell_, "", "Whose script to print: bash, zsh or fish")
        ->required()
        ->check(CLI::IsMember({"bash", "zsh", "fish"}).description(""));
  }

  Outcome run() override {
    const std::string script = (shell_ == "bash" ? for_bash : shell_ == "zsh" ? for_zsh : for_fish)(completions());
    return {{}, "emitted", script, Json::object({{"text", script}})};
  }

 private:
  std::string shell_;
};

}  // namespace

CommandEntry completion_command() {
  return {"completion", "Print a script that lets a shell complete commands and options",
          "Example:\n  source <(plumbline completion bash)", std::make_unique<Complete>()};
}

}  // namespace plumbline::cli
