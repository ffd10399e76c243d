// A comparison as text, as JSON and as a chart.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/json.hpp"
#include "apps/texflow/compare/comparison.hpp"

namespace texflow::command {
namespace {

std::string subject_title(const Subject& subject) {
  return fmt::format("{} {}: {}", to_string(subject.size), to_string(subject.format), subject.script->text());
}

std::string comparison_title(const Comparison& comparison) {
  return fmt::format("{} ({})", comparison.device.id, comparison.device.name);
}

std::string spread_text(const Timing& time) {
  return fmt::format("{:>10.1f} {:<6}", time.median, fmt::format("±{:.0f}%", 50 * (time.max - time.min) / time.median));
}

std::string standing(const Comparison& comparison, const TimedWay& way) {
  return &way == &comparison.fastest_storage() ? "fastest" : fmt::format("{:+.0f}%", comparison.percent_slower(way));
}

std::string device_text(const Comparison& comparison) {
  std::string text = fmt::format("\n{}\n  {:<8}{:>15}{:>12}  {}\n", comparison_title(comparison), "Storage",
                                 "Microseconds", "Slower", "Kernels");
  for (const TimedWay& way : comparison.ways) {
    if (!way.time) continue;
    text +=
        fmt::format("  {:<8}{}{:>10}  {}\n", way.name, spread_text(*way.time), standing(comparison, way), way.route);
  }
  text += '\n';
  for (const TimedWay& way : comparison.ways) {
    if (!way.note.empty()) text += fmt::format("  {}{}: {}\n", way.name, way.time ? "" : " cannot apply", way.note);
    const TimedWay& fastest = comparison.fastest_storage();
    if (way.is_storage && way.time && &way != &fastest && way.time->min <= fastest.time->max) {
      text += fmt::format("  {}: its rounds overlap those of {}, so the gap may be noise\n", way.name, fastest.name);
    }
    if (way.difference > 0) {
      text += fmt::format("  {}: samples differ from those on buffers by up to {:g}\n", way.name, way.difference);
    }
  }
  text += fmt::format("\n  {:<30}{:>10}{:>17}\n", "Upload, in microseconds", "Pinned", "Pageable");
  for (const TimedUpload& upload : comparison.uploads) {
    text += fmt::format("  {:<30}{}{}\n", upload.name, spread_text(upload.pinned), spread_text(upload.pageable));
  }
  return text;
}

Json spread_json(const Timing& time) { return {{"median", time.median}, {"min", time.min}, {"max", time.max}}; }

Json device_json(const Comparison& comparison) {
  Json ways = Json::object();
  for (const TimedWay& way : comparison.ways) {
    ways[way.name] = {{"applies", way.time.has_value()},
                      {"note", text_or_null(way.note)},
                      {"time", way.time ? spread_json(*way.time) : Json()},
                      {"percent_slower", way.time ? Json(comparison.percent_slower(way)) : Json()},
                      {"route", text_or_null(way.route)},
                      {"difference", way.time ? Json(way.difference) : Json()}};
  }
  Json uploads = Json::array();
  for (const TimedUpload& upload : comparison.uploads) {
    uploads.push_back({{"name", upload.name},
                       {"pitch", upload.host_pitch},
                       {"pinned", spread_json(upload.pinned)},
                       {"pageable", spread_json(upload.pageable)}});
  }
  return {{"device", comparison.device.id},
          {"device_name", comparison.device.name},
          {"driver", comparison.device.driver},
          {"fastest", comparison.fastest_storage().name},
          {"ways", ways},
          {"uploads", uploads}};
}

/// What is not printable ASCII becomes `?`, since XML cannot hold every character.
std::string chart_label(double x, double y, std::string_view label, std::string_view attributes = "") {
  std::string element = fmt::format("<text x='{:.1f}' y='{}' {}>", x, y, attributes);
  for (const char c : label) {
    const bool markup = std::string_view("<>&").find(c) != std::string_view::npos;
    element += markup ? fmt::format("&#{};", int{c}) : std::string(1, c >= ' ' && c <= '~' ? c : '?');
  }
  return element + "</text>\n";
}

}  // namespace

const TimedWay& Comparison::fastest_storage() const {
  return *std::ranges::min_element(
      ways, {}, [](const TimedWay& way) { return way.is_storage && way.time ? way.time->median : HUGE_VAL; });
}

std::string comparison_text(const Subject& subject, const std::vector<Comparison>& comparisons) {
  std::string text = subject_title(subject) +
                     "\nThe median round ± half the range, with cold caches. Pixels start in the storage that is "
                     "timed, and end in a buffer.\n";
  for (const Comparison& comparison : comparisons) text += device_text(comparison);
  return printable_lines(text);
}

std::string comparison_json(const Subject& subject, const std::vector<Comparison>& comparisons) {
  Json devices = Json::array();
  for (const Comparison& comparison : comparisons) devices.push_back(device_json(comparison));
  return json_text({{"version", 1},
                    {"unit", "microseconds"},
                    {"pipeline", subject.script->text()},
                    {"input", image_json(subject.size, subject.format)},
                    {"devices", devices}});
}

std::string comparison_svg(const Subject& subject, const std::vector<Comparison>& comparisons) {
  constexpr double left = 80;
  constexpr double longest_bar = 500;
  constexpr double step = 22;
  double y = 24;
  std::string body = chart_label(12, y, subject_title(subject), "font-weight='bold'");
  for (const Comparison& comparison : comparisons) {
    body += chart_label(12, y += 1.5 * step, comparison_title(comparison));
    double longest = 0;
    for (const TimedWay& way : comparison.ways) longest = std::max(longest, way.time ? way.time->max : 0);
    const auto x_of = [&](double time) { return left + longest_bar * time / longest; };
    for (const TimedWay& way : comparison.ways) {
      if (!way.time) continue;
      const auto [median, min, max] = *way.time;
      body += chart_label(left - 8, y += step, way.name, "text-anchor='end'");
      body += fmt::format("<rect x='{}' y='{}' width='{:.1f}' height='16' fill='{}'/>\n", left, y - 12,
                          x_of(median) - left, way.is_storage ? "#2a78b8" : "#d9772b");
      body += fmt::format("<path d='M{:.1f} {}H{:.1f}' stroke='#222'/>\n", x_of(min), y - 4, x_of(max));
      body += chart_label(x_of(max) + 6, y, fmt::format("{:.1f} us, {}", median, standing(comparison, way)));
    }
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='{}' font-family='sans-serif' font-size='12'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{}</svg>\n",
      y + step, body);
}

}  // namespace texflow::command
