#include "apps/bench/suite.hpp"

#include <algorithm>

namespace texflow::bench {

bool Options::selects(const std::string& label) const {
  return only.empty() ||
         std::ranges::any_of(only, [&](const std::string& part) { return label.find(part) != std::string::npos; });
}

std::vector<Suite>& suites() {
  static std::vector<Suite> all;
  return all;
}

}  // namespace texflow::bench
