#include "apps/bench/cvcuda/script.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "apps/bench/measure/child.hpp"

namespace texflow::bench::cvcuda {

Script::Script(const Source& source) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  const std::string text(source.text);
  start_child([&] {
    dup2(ends[1], STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    execlp("python3", "python3", "-c", text.c_str(), nullptr);
  });
  close(ends[1]);
  socket_ = ends[0];
}

std::optional<Measurement> Script::measure(const nlohmann::json& job) const {
  const std::string question = job.dump() + '\n';
  if (send(socket_, question.data(), question.size(), MSG_NOSIGNAL) < 0) return {};
  std::string line;
  for (char letter = 0; recv(socket_, &letter, 1, 0) == 1 && letter != '\n';) line += letter;
  if (line.empty()) return {};
  const auto answer = nlohmann::json::parse(line);
  const auto times = answer.at("times").get<std::vector<double>>();
  return Measurement{.column = "CV-CUDA",
                     .time = times.empty() ? Timing{} : Timing::of(times),
                     .route = answer.at("route"),
                     .mean_difference = answer.at("difference")};
}

}  // namespace texflow::bench::cvcuda
