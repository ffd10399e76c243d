#include "apps/texflow/run/outcomes/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace texflow::command {

void Outcome::fail_output(std::size_t pair, const std::string& why) {
  outputs[pair] = {.path = outputs[pair].path, .status = Status::failed, .error = why};
  if (reason.find(why) == std::string::npos) reason += (reason.empty() ? "" : "; ") + why;
  status = Status::failed;
}

void Outcome::add_warnings(const std::vector<std::string>& more) {
  for (const std::string& warning : more) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
}

}  // namespace texflow::command
