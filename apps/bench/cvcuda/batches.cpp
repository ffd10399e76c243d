#include "apps/bench/cvcuda/batches.hpp"

#include <nlohmann/json.hpp>

#include "apps/bench/cvcuda/embedded.hpp"
#include "apps/bench/cvcuda/script.hpp"

namespace texflow::bench::cvcuda {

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
  static const Script script(embedded::cvcuda_batches);
  return script.measure(job);
}

}  // namespace texflow::bench::cvcuda
