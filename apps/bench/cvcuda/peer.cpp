#include "apps/bench/cvcuda/peer.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "apps/bench/cvcuda/embedded.hpp"
#include "apps/bench/measure/child.hpp"

namespace texflow::bench::cvcuda {
namespace {

/// Starts the script, which then answers each line with a line, until this process ends.
int start_peer() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  const std::string script(embedded::cvcuda_peer.text);
  start_child([&] {
    dup2(ends[1], STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    execlp("python3", "python3", "-c", script.c_str(), nullptr);
  });
  close(ends[1]);
  return ends[0];
}

/// Empty once the script has ended.
std::string ask(const std::string& line) {
  static const int peer = start_peer();  // Once, since importing PyTorch takes seconds.
  std::string answer;
  if (send(peer, line.data(), line.size(), MSG_NOSIGNAL) < 0) return answer;
  for (char letter = 0; recv(peer, &letter, 1, 0) == 1 && letter != '\n';) answer += letter;
  return answer;
}

}  // namespace

std::optional<Measurement> measure(const std::string& kind, Size picture, const std::vector<std::vector<Rect>>& draws,
                                   Size target, bool planar_floats) {
  nlohmann::json job{{"kind", kind},
                     {"picture", {picture.width, picture.height}},
                     {"target", {target.width, target.height}},
                     {"floats", planar_floats}};
  for (const std::vector<Rect>& draw : draws) {
    nlohmann::json& parts = job["draws"].emplace_back();
    for (const Rect part : draw) parts.push_back({part.x, part.y, part.width, part.height});
  }
  const std::string line = ask(job.dump() + '\n');
  if (line.empty()) return {};
  const auto answer = nlohmann::json::parse(line);
  const auto times = answer.at("times").get<std::vector<double>>();
  return Measurement{.column = "CV-CUDA",
                     .time = times.empty() ? Timing{} : Timing::of(times),
                     .route = answer.at("route"),
                     .error = times.empty() ? "no way of it worked" : "",
                     .mean_difference = answer.at("difference")};
}

}  // namespace texflow::bench::cvcuda
