// How a subcommand declares itself. The parser, the help, the manual page and the completions all read this.
#pragma once

#include <functional>
#include <string>
#include <texflow/words.hpp>
#include <vector>

#include "apps/texflow/common/names.hpp"

namespace texflow::command {

enum ExitStatus : std::uint8_t { all_worked = 0, something_failed = 1, wrong_command = 2 };

struct Option {
  std::string name;   ///< Without its dashes.
  std::string value;  ///< Such as `FILE`, or choices as `a|b`. Empty for a flag.
  std::string help;
  /// Called for each use, in the order of the command line. Whatever it throws makes the command a wrong one.
  std::function<void(const std::string& value)> take;
  char letter = 0;

  [[nodiscard]] std::vector<std::string> choices() const {
    const auto parts = parts_of(value, "|");
    return parts.size() == 1 ? std::vector<std::string>() : std::vector<std::string>(parts.begin(), parts.end());
  }
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

struct Example {
  std::string purpose;
  std::string line;
};

struct Command {
  std::string name;
  std::string summary;
  std::string details;
  Option operands;  ///< The words that are not options. Without `take` there may be none.
  std::vector<OptionGroup> groups;
  std::vector<Example> examples;
  /// An `invalid_argument` error from it makes the command a wrong one.
  std::function<ExitStatus()> run;
};

/// Every subcommand, with its options at their defaults.
std::vector<Command> all_commands();

inline Option flag(std::string name, std::string help, bool& target, char letter = 0) {
  return {std::move(name), "", std::move(help), [&target](const std::string& /*value*/) { target = true; }, letter};
}

/// For a string or a path.
template <class Text>
Option text_option(std::string name, std::string value, std::string help, Text& target) {
  return {std::move(name), std::move(value), std::move(help), [&target](const std::string& given) {
            if (given.empty()) throw Error(ErrorKind::invalid_argument, "its value is empty");
            target = given;
          }};
}

/// `names` are the enumerators' in order, separated by `|`. `take` gets the one that was chosen.
template <class Enum>
Option choice(std::string name, const std::string& names, std::string help, std::function<void(Enum)> take) {
  return {std::move(name), names, std::move(help), [names, take = std::move(take)](const std::string& given) {
            take(static_cast<Enum>(text::parse_choice(given, names)));
          }};
}

}  // namespace texflow::command
