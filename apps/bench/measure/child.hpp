#pragma once

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <system_error>

namespace texflow::bench {

/// Zeroed plain data that this process shares with its children.
template <class Data>
std::shared_ptr<Data> share_with_children() {
  void* memory = mmap(nullptr, sizeof(Data), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  return {static_cast<Data*>(memory), [](Data* data) { munmap(data, sizeof(Data)); }};
}

/// Stores as much of the text as fits, and a zero.
template <std::size_t Capacity>
void store_text(const std::string& text, std::array<char, Capacity>& target) {
  target[text.copy(target.data(), Capacity - 1)] = '\0';
}

[[noreturn]] inline void end_child() {
  std::fflush(stdout);
  _exit(0);
}

/// Starts `work`, which must not throw, in a copy of this process, which must not have started a driver.
inline pid_t start_child(const std::function<void()>& work) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) {
    work();
    end_child();
  }
  return child;
}

/// The same, and waits. Returns what killed the child, if anything did.
inline std::string run_in_child(const std::function<void()>& work) {
  const pid_t child = start_child(work);
  int status = 0;
  waitpid(child, &status, 0);
  if (status == 0) return "";
  return std::string("the process ended: ") + (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
}

}  // namespace texflow::bench
