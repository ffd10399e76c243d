#include <fmt/format.h>

#include <texflow/catalog.hpp>

#include "apps/texflow/commands/all.hpp"
#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> all;
  for (const OptionGroup& group : command.groups) all.insert(all.end(), group.options.begin(), group.options.end());
  all.push_back({"help", "", "Prints the help."});
  return all;
}

// What to offer for an option's value or for operands. Empty means file names.
std::string offered_words(const Option& declared) {
  auto words = declared.choices();
  if (declared.value == "DEVICE") words = {"cuda", "opencl", "gpu", "cpu"};
  if (declared.value == "PIPELINE" || declared.value == "[STAGE...]") {
    for (const auto& stage : stage_catalog()) words.push_back(stage.name);
    for (const auto& ready : ready_pipelines()) words.push_back('@' + ready.name);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

// In single quotes, with a backslash before each of `special`.
std::string shell_word(std::string_view text, std::string_view special = "") {
  std::string word = "'";
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) word += '\\';
    word += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return word + '\'';
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += command.name + ' ';
    std::string flags;
    for (const Option& declared : options_of(command)) {
      flags += fmt::format("--{} ", declared.name);
      if (declared.value.empty()) continue;
      const auto letter = declared.letter != 0 ? fmt::format(" | {}:-{}:*", command.name, declared.letter) : "";
      cases +=
          fmt::format("    {}:--{}:*{}) words='{}' ;;\n", command.name, declared.name, letter, offered_words(declared));
    }
    cases += fmt::format("    {0}:*:-*) words='{1}' ;;\n    {0}:*) words='{2}' ;;\n", command.name, flags,
                         offered_words(command.operands));
  }
  return fmt::format(R"(_texflow() {{
  local words='' current=${{COMP_WORDS[COMP_CWORD]}}
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$current in
{}  esac
  if ((COMP_CWORD == 1)); then words='{}'; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _texflow texflow
)",
                     cases, names);
}

std::string zsh_completion(const std::vector<Command>& commands) {
  const auto action = [](const Option& declared) {
    const auto words = offered_words(declared);
    return words.empty() ? ": :_files" : fmt::format(": :({})", words);
  };
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += fmt::format("\n    {}", shell_word(command.name + ':' + command.summary));
    cases += fmt::format("  {}) _arguments", command.name);
    for (const Option& declared : options_of(command)) {
      const auto rest =
          fmt::format("'['{}']{}'", shell_word(declared.help, "[]"), declared.value.empty() ? "" : action(declared));
      cases += fmt::format(" \\\n    '*--{}'{}", declared.name, rest);
      if (declared.letter != 0) cases += fmt::format(" \\\n    '*-{}'{}", declared.letter, rest);
    }
    cases += command.operands.take ? fmt::format(" \\\n    '*{}' ;;\n", action(command.operands)) : " ;;\n";
  }
  return fmt::format(R"(#compdef texflow
if ((CURRENT == 2)); then
  local -a subcommands=({})
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string fish_completion(const std::vector<Command>& commands) {
  std::string script;
  for (const Command& command : commands) {
    script += fmt::format("complete -c texflow -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                          shell_word(command.summary));
    const auto start = fmt::format("complete -c texflow -n '__fish_seen_subcommand_from {}'", command.name);
    if (const auto words = offered_words(command.operands); !words.empty()) {
      script += fmt::format("{} -f -a '{}'\n", start, words);
    }
    for (const Option& declared : options_of(command)) {
      const auto words = offered_words(declared);
      script += fmt::format("{} -l {} -d {}", start, declared.name, shell_word(declared.help));
      if (declared.letter != 0) script += fmt::format(" -s {}", declared.letter);
      script += declared.value.empty() ? "\n" : words.empty() ? " -r\n" : fmt::format(" -x -a '{}'\n", words);
    }
  }
  return script;
}

}  // namespace

Command completion_command() {
  static constexpr std::string_view shells = "bash|zsh|fish";
  const auto shell = std::make_shared<int>(-1);
  return {.name = "completion",
          .summary = "Prints a script that completes commands and options in a shell.",
          .operands = {.value = std::string(shells),
                       .take = [shell](const std::string& name) { *shell = text::parse_choice(name, shells); }},
          .examples = {{"For this bash session", "source <(texflow completion bash)"}},
          .run = [shell] {
            require(*shell >= 0, "name a shell: {}", shells);
            print(std::array{bash_completion, zsh_completion, fish_completion}.at(*shell)(all_commands()));
            return all_worked;
          }};
}

}  // namespace texflow::command
