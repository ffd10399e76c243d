// Parses the command line for one of the declared subcommands, runs it, and turns errors into the exit status.
#include <fcntl.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <map>
#include <texflow/image_reader.hpp>
#include <texflow/io.hpp>

#include "apps/texflow/common/command.hpp"
#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

using Words = std::vector<std::string>;

std::string examples_text(const std::vector<Example>& examples) {
  std::string text = "Examples:\n";
  for (const Example& example : examples) text += fmt::format("  # {}\n  {}\n", example.purpose, example.line);
  return text;
}

std::string overview(const std::vector<Command>& commands) {
  std::string text = "texflow filters images on CUDA and OpenCL devices.\n\nUsage: texflow COMMAND [OPTIONS]\n\n";
  std::vector<Example> examples;
  for (const Command& command : commands) {
    text += fmt::format("  {:<12}{}\n", command.name, command.summary);
    if (examples.size() < 4) examples.push_back(command.examples.front());
  }
  return fmt::format("{}\n{}\nFor more: texflow COMMAND --help, texflow --version\n", text, examples_text(examples));
}

class Parser {
 public:
  explicit Parser(const Command& command)
      : command_(command),
        app_(command.summary + (command.details.empty() ? "" : "\n\n") + command.details + '\n',
             fmt::format("texflow {}{}{}", command.name, command.operands.take ? " " : "", command.operands.value)) {
    // Operands are collected as extras, since CLI11 would read a name in square brackets as a list.
    app_.allow_extras();
    app_.footer(examples_text(command.examples));
    app_.get_formatter()->column_width(32);
    for (const OptionGroup& group : command.groups) {
      for (const Option& declared : group.options) add(declared)->description(declared.help)->group(group.title);
    }
  }

  // False if it printed the help.
  bool parse(const Words& words) {
    const auto end_of_options = std::ranges::find(words, "--");
    const Words options = with_clear_values({words.begin(), end_of_options});
    try {
      app_.parse(Words(options.rbegin(), options.rend()));
    } catch (const CLI::CallForHelp&) {
      print(app_.help());
      return false;
    }
    for (const std::string& word : app_.remaining()) {
      if (word.size() > 1 && word.starts_with('-')) refuse_option(word);
      take_operand(word);
    }
    if (end_of_options != words.end()) {
      std::for_each(end_of_options + 1, words.end(), [&](const auto& word) { take_operand(word); });
    }
    std::map<const CLI::Option*, std::size_t> uses;
    for (const CLI::Option* used : app_.parse_order()) take(*declared_.at(used), used->results().at(uses[used]++));
    return true;
  }

 private:
  CLI::Option* add(const Option& declared) {
    const auto names = (declared.letter != 0 ? fmt::format("-{},--", declared.letter) : "--") + declared.name;
    CLI::Option* added = declared.value.empty() ? app_.add_flag(names)->disable_flag_override()
                                                : app_.add_option(names)->type_name(declared.value);
    declared_[added] = &declared;
    spellings_["--" + declared.name] = &declared;
    if (declared.letter != 0) spellings_[{'-', declared.letter}] = &declared;
    return added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  // CLI11 takes any next word for a value. So with $OUT unset, `-o $OUT --dry-run` and `--output=$OUT --dry-run` would
  // be real runs.
  [[nodiscard]] Words with_clear_values(const Words& words) const {
    const auto takes_value = [&](const std::string& word) {
      return spellings_.contains(word) && !spellings_.at(word)->value.empty();
    };
    Words clear;
    for (const std::string& word : words) {
      if (!clear.empty() && takes_value(clear.back()) && spellings_.contains(word)) {
        fail(ErrorKind::invalid_argument, "{} needs a value, but the option {} follows it", clear.back(), word);
      }
      if (const auto name = word.substr(0, word.size() - 1); word.ends_with('=') && takes_value(name)) {
        clear.insert(clear.end(), {name, ""});
      } else {
        clear.push_back(word);
      }
    }
    return clear;
  }

  static void take(const Option& declared, const std::string& value) {
    try {
      declared.take(value);
    } catch (const Error& error) {
      if (declared.name == "pipeline") throw;  // It says where it is.
      fail(error.kind(), "--{}: {}", declared.name, error.what());
    }
  }

  void take_operand(const std::string& word) const {
    require(command_.operands.take != nullptr, "{} does not take {}; a pipeline goes in quotes, after -p",
            command_.name, text::in_quotes(word));
    command_.operands.take(word);
  }

  [[noreturn]] void refuse_option(const std::string& word) const {
    Words names;
    for (const OptionGroup& group : command_.groups) {
      for (const Option& declared : group.options) names.push_back("--" + declared.name);
    }
    const auto name = word.substr(0, word.find('='));
    fail(ErrorKind::invalid_argument, "{} has no option {}; {}", command_.name, text::in_quotes(name),
         text::suggest(name, names));
  }

  const Command& command_;
  CLI::App app_;
  std::map<const CLI::Option*, const Option*> declared_;
  std::map<std::string, const Option*> spellings_;
};

// A file that is opened later would take a closed stream's number, and messages would land in it. Each stand-in is
// open the wrong way round, so that using the stream still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream) {
      std::_Exit(something_failed);
    }
  }
}

ExitStatus dispatch(Words words) {
  const auto commands = all_commands();
  if (words.empty()) {
    print_message(overview(commands));
    return wrong_command;
  }
  if (words.size() > 1 && words[0] == "help") words = {words[1], "--help"};
  if (words[0] == "help" || words[0] == "--help" || words[0] == "-h" || words[0] == "--version") {
    print(words[0] == "--version" ? "texflow " TEXFLOW_COMMAND_VERSION "\n" : overview(commands));
    return all_worked;
  }
  const auto command = std::ranges::find(commands, words[0], &Command::name);
  if (command == commands.end()) {
    Words names;
    for (const Command& known : commands) names.push_back(known.name);
    fail(ErrorKind::invalid_argument, "there is no command {}; {}", text::in_quotes(words[0]),
         text::suggest(words[0], names));
  }
  try {
    if (!Parser(*command).parse({words.begin() + 1, words.end()})) return all_worked;
  } catch (const std::runtime_error& error) {
    throw Error(ErrorKind::invalid_argument, error.what());
  }
  return command->run();
}

}  // namespace
}  // namespace texflow::command

int main(int argc, char** argv) {
  namespace command = texflow::command;
  command::occupy_closed_streams();
  std::signal(SIGXFSZ, SIG_IGN);  // A file over the size limit then fails as it does on a full disk.
  try {
    command::print_library_messages(false);
    texflow::set_image_reader([](const std::filesystem::path& file) { return texflow::load(file); });
    const auto status = command::dispatch({argv + 1, argv + argc});
    if (std::ferror(stdout) != 0) command::fail(texflow::ErrorKind::file, "cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    command::hide_progress();
    command::print_message("texflow: " + command::printable_message(error.what()));
    const auto* ours = dynamic_cast<const texflow::Error*>(&error);
    const bool wrong = ours != nullptr && ours->kind() == texflow::ErrorKind::invalid_argument;
    return wrong ? command::wrong_command : command::something_failed;
  }
}
