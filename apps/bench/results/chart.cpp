// A bar chart of ratios on a logarithmic axis, so that twice as fast and twice as slow are equally long.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "apps/bench/results/printing.hpp"

namespace texflow::bench {
namespace {

std::string svg_text(double x, double y, const std::string& text, std::string_view attributes = "") {
  std::string escaped;
  for (const char c : text) {
    if (c == '<' || c == '>' || c == '&') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else if (static_cast<unsigned char>(c) >= ' ') {
      escaped += c;
    }
  }
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes, escaped);
}

}  // namespace

std::string to_svg(const Results& results) {
  if (results.ratios.empty()) return "";
  const Ratio& ratio = results.ratios.front();
  std::vector<std::pair<std::string, double>> bars;
  int low = 0;  // The axis, in powers of two.
  int high = 1;
  for (const Row& row : results.rows) {
    if (!ratio.counts(row)) continue;
    const double octaves = bars.emplace_back(row.label, std::log2(*ratio.of(row))).second;
    low = std::min(low, static_cast<int>(std::floor(octaves)));
    high = std::max(high, static_cast<int>(std::ceil(octaves)));
  }
  if (bars.empty()) return "";

  constexpr double left = 230;
  constexpr double top = 84;
  constexpr double plot_width = 520;
  constexpr double step = 15;
  const double bottom = top + step * static_cast<double>(bars.size());
  const auto x_of = [&](double octaves) { return left + plot_width * (octaves - low) / (high - low); };

  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='11' fill='#222'>\n<rect width='100%' height='100%' fill='white'/>\n",
      left + plot_width + 60, bottom + 16);
  svg += svg_text(12, 22, results.title, "font-size='15' font-weight='bold'");
  svg += svg_text(12, 40, results.device);
  svg += svg_text(12, 55, fmt::format("Time of {} divided by time of {}", ratio.numerator, ratio.denominator));
  for (int octave = low; octave <= high; ++octave) {
    svg += fmt::format("<path d='M{:.1f} {}V{}' stroke='{}'/>\n", x_of(octave), top - 4, bottom,
                       octave == 0 ? "#222" : "#ddd");
    svg += svg_text(x_of(octave), top - 8, fmt::format("{:g}×", std::exp2(octave)), "text-anchor='middle'");
  }
  double y = top;
  for (const auto& [label, octaves] : bars) {
    const double from = x_of(std::min(octaves, 0.0));
    const double to = x_of(std::max(octaves, 0.0));
    svg += svg_text(left - 8, y + 10, label, "text-anchor='end'");
    svg += fmt::format("<rect x='{:.1f}' y='{}' width='{:.1f}' height='{}' fill='{}'/>\n", from, y + 1, to - from,
                       step - 4, octaves >= 0 ? "#2a78b8" : "#d9772b");
    svg += svg_text(to + 4, y + 10, fmt::format("{:.2f}", std::exp2(octaves)));
    y += step;
  }
  return svg + "</svg>\n";
}

}  // namespace texflow::bench
