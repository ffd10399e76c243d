// A program and stored files written to the manual of release 1.0, and so the guard of the promise in the manual.
// If a change to texflow needs a line here to be edited, it breaks users' programs too, and CHANGELOG.md must give the
// upgrade step. A line that uses what the manual never showed may simply go.
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>

#include "check.hpp"

namespace {

std::map<std::string, void (*)()>& all_cases() {
  static std::map<std::string, void (*)()> cases;
  return cases;
}

int unmet = 0;
bool was_cut_short = false;

}  // namespace

bool add_case(const char* name, void (*body)()) { return all_cases().emplace(name, body).second; }

void expect(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  ++unmet;
  std::cout << file << ':' << line << ": expected " << text << '\n';
}

bool skips_the_rest() {
  const char* full = std::getenv("TEXFLOW_TEST_FULL");
  return was_cut_short = tf::Device::best().info().kind == tf::DeviceKind::cpu && (full == nullptr || *full != '1');
}

int main() {
  int passed = 0;
  int failed = 0;
  int skipped = 0;
  for (const auto& [name, body] : all_cases()) {
    unmet = 0;
    was_cut_short = false;
    try {
      body();
    } catch (const std::exception& error) {
      ++unmet;
      std::cout << error.what() << '\n';
    }
    if (unmet > 0) std::cout << "FAILED " << name << '\n';
    if (unmet == 0 && was_cut_short)
      std::cout << "SKIPPED " << name << ": on a CPU its end needs TEXFLOW_TEST_FULL=1\n";
    ++(unmet > 0 ? failed : was_cut_short ? skipped : passed);
  }
  std::cout << passed << " passed, " << failed << " failed, " << skipped << " skipped\n";
  return failed == 0 ? 0 : 1;
}
