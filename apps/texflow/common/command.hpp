// How a subcommand declares itself. The parser, the help, the manual page and the completions all read this.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "filters/text/values.hpp"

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
    return value.find('|') == std::string::npos ? std::vector<std::string>{} : text::split_choices(value);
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

/// An option written as a key of that type is in pipeline text.
template <class Type>
Option option(std::string name, std::string help, Type& target, std::string value = text::Value<Type>::syntax()) {
  return {std::move(name), std::move(value), std::move(help),
          [&target](const std::string& given) { target = text::Value<Type>::parse(given, {}); }};
}

}  // namespace texflow::command
