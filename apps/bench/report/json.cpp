#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/bench/report/formats.hpp"

namespace texflow::bench {

constexpr int results_version = 1;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, median, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, column, time, route, error, max_difference, mean_difference, caveat)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, label, note, measurements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ratio, numerator, denominator)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, suite, title, device, method, columns, ratios, rows)

std::string to_json(const Report& report) {
  nlohmann::json json = report;
  json["version"] = results_version;
  json["unit"] = "microseconds";
  json["summary"] = summary(report);
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

Report from_json(const std::string& text, const std::string& origin) {
  try {
    const auto json = nlohmann::json::parse(text);
    const int version = json.at("version");
    if (version == results_version) return json.get<Report>();
    throw std::runtime_error(
        fmt::format("{} has version {}, and this program reads {}", origin, version, results_version));
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(fmt::format("{} was not written by --json: {}", origin, error.what()));
  }
}

}  // namespace texflow::bench
