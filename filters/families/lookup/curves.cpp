#include "filters/families/lookup/curves.hpp"

#include <algorithm>
#include <cfloat>
#include <texflow/lookup.hpp>

#include "filters/common/pixel_stage.hpp"
#include "filters/families/lookup/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace lookup {
namespace {

double curve_at(const std::vector<double>& curve, double place) {
  place = std::clamp(place, 0.0, static_cast<double>(curve.size() - 1));
  const auto entry = static_cast<std::size_t>(place);
  return std::lerp(curve[entry], curve[std::min(entry + 1, curve.size() - 1)], place - static_cast<double>(entry));
}

void write_curves(kernel::Arguments& arguments, const Curves& curves, Depth from, Depth to) {
  const auto length = static_cast<int>(curves.entries.front().size());
  const Placing placing = placing_of(curves.domain, length, from);
  const double unit = curves.white_is_one ? full_scale(to) : 1;
  std::vector<float> table;
  if (from != Depth::u8) {
    for (const auto& curve : curves.entries) {
      for (const double entry : curve) table.push_back(static_cast<float>(entry * unit));
    }
    arguments.set_int("length", length);
    arguments.set_array("scale", placing.scale);
    arguments.set_array("offset", placing.offset);
    arguments.set_table("table", table);
    return;
  }
  for (std::size_t c = 0; c < curves.entries.size(); ++c) {
    for (int value = 0; value < 256; ++value) {
      table.push_back(saturate(curve_at(curves.entries[c], value * placing.scale[c] + placing.offset[c]) * unit, to));
    }
  }
  if (to != Depth::u8) return arguments.set_table("table", table);
  std::vector<std::uint32_t> bytes(table.size() / 4);
  for (std::size_t i = 0; i < table.size(); ++i) bytes[i / 4] |= static_cast<std::uint32_t>(table[i]) << i % 4 * 8;
  arguments.set_table("table", bytes);
}

Curves given_curves(const Lut::Options& options) {
  require(options.table.empty() != options.file.empty(), "lut: give table or file");
  if (!options.file.empty()) {
    const CubeFile file = read_cube(options.file);
    require(file.cube.side == 0, "lut: {} holds a 3D table, which lut3d applies", options.file.string());
    return curves_of(file.curves);
  }
  require(options.table.size() <= 4, "lut: table takes one to four curves, not {}", options.table.size());
  const std::size_t length = options.table.front().size();
  require(length >= 2 && length <= longest_curve, "lut: a curve takes 2 to {} entries, not {}", longest_curve, length);
  for (const auto& curve : options.table) {
    require(curve.size() == length, "lut: the curves must have one length, not {} and {}", length, curve.size());
    for (const double entry : curve) {
      require(std::abs(entry) <= FLT_MAX / 2, "lut: an entry must be within {} of 0, not {}", FLT_MAX / 2, entry);
    }
  }
  return {.entries = options.table, .keep_alpha = options.keep_alpha};
}

Filter lut_filter(const Lut::Options& options) {
  return {"lut", 1,
          [curves = std::make_shared<const Curves>(given_curves(options)), to = options.to](const auto& inputs) {
            return add_curves("lut", curves, inputs.front(), to.value_or(depth_of(inputs.front().format())));
          }};
}

}  // namespace

Curves curves_of(const CubeTable& table) {
  Curves curves{.entries = std::vector<std::vector<double>>(3), .domain = table.domain, .white_is_one = true};
  for (std::size_t i = 0; i < table.triples.size(); ++i) curves.entries[i % 3].push_back(table.triples[i]);
  return curves;
}

Placing placing_of(const Domain& domain, int length, Depth depth) {
  Placing placing;
  for (std::size_t c = 0; c < 4; ++c) {
    const std::size_t axis = std::min<std::size_t>(c, 2);
    const double steps = (length - 1) / (domain.high[axis] - domain.low[axis]);
    placing.scale[c] = steps / full_scale(depth);
    placing.offset[c] = -domain.low[axis] * steps;
  }
  return placing;
}

Node add_curves(const std::string& name, const std::shared_ptr<const Curves>& curves, const Node& input, Depth to) {
  const Format format = input.format();
  const int count = static_cast<int>(curves->entries.size());
  const int channels = channels_of(format);
  const int colours = channels - (common::has_alpha(format) ? 1 : 0);
  require(count == 1 || count == colours || count == channels, "{}: it has {} curves, but the image is {}", name, count,
          to_string(format));
  const int mapped = count > 1 ? count : curves->keep_alpha ? colours : channels;
  return common::add_pixel_stage(name, {input}, common::with_depth(format, to),
                                 {.source = embedded::curves,
                                  .defines = {{"CURVES", count}, {"MAPPED", mapped}},
                                  .arguments = [curves, format, to](kernel::Arguments& arguments) {
                                    write_curves(arguments, *curves, depth_of(format), to);
                                  }});
}

}  // namespace lookup

Lut::Lut(const Options& options) : Filter(lookup::lut_filter(options)) {}

}  // namespace texflow
