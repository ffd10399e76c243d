#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>

#include "tests/support/catch.hpp"

namespace texflow::test {

/// What `work` returns in a forked child, which must then exit as a program does, through its static destructors.
inline std::string in_forked_child(const std::function<std::string()>& work) {
  std::FILE* said = std::tmpfile();
  REQUIRE(said != nullptr);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // Ends a child that hangs.
    std::fputs(work().c_str(), said);
    std::exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  std::rewind(said);
  std::string text;
  for (int letter = std::fgetc(said); letter != EOF; letter = std::fgetc(said)) text += static_cast<char>(letter);
  std::fclose(said);
  return text;
}

}  // namespace texflow::test
