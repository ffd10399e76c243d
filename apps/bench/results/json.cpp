#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/bench/results/printing.hpp"

namespace texflow::bench {

constexpr int results_version = 1;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, median, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, column, time, route, error, max_difference, mean_difference, caveat)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, label, note, measurements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ratio, numerator, denominator)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Results, suite, title, device, method, columns, ratios, rows)

std::string to_json(const Results& results) {
  nlohmann::json json = results;
  json["version"] = results_version;
  json["unit"] = "microseconds";
  json["summary"] = summary(results);
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

Results from_json(const std::string& text, const std::string& origin) {
  try {
    const auto json = nlohmann::json::parse(text);
    const int version = json.at("version");
    if (version == results_version) return json.get<Results>();
    throw std::runtime_error(
        fmt::format("{} has version {}, and this program reads {}", origin, version, results_version));
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(fmt::format("{} was not written by --json: {}", origin, error.what()));
  }
}

}  // namespace texflow::bench
