#include "runtime/io/meaning/colour.hpp"

#include <cmath>

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/io/containers/fields.hpp"
#include "runtime/io/containers/xml.hpp"
#include "runtime/io/meaning/pixels.hpp"
#include "runtime/io/meaning/profiles.hpp"

namespace texflow::io {
namespace {

/// False for a damaged profile.
bool follows_curve(const ColourSpace& colour, int transfer_number) {
  if (colour.code_points) return colour.code_points->transfer == transfer_number;
  if (colour.icc.empty()) return transfer_number == transfer::srgb;
  constexpr int steps = 32;
  try {
    for (const std::vector<float>& curve : profile_curves(colour.icc, steps + 1)) {
      for (int i = 0; i <= steps; ++i) {
        if (!(std::abs(signal_of(curve[i], transfer_number) - 1.0 * i / steps) < 1.0 / 255)) return false;
      }
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Turns a colour space's signals into light and back, for each channel.
class LightCurve {
 public:
  explicit LightCurve(const ColourSpace& colour) {
    if (colour.code_points) {
      number_ = colour.code_points->transfer;
    } else if (follows_curve(colour, transfer::linear)) {
      number_ = transfer::linear;
    } else if (!follows_curve(colour, transfer::srgb)) {
      tables_ = profile_curves(colour.icc, steps + 1);
    }
  }

  /// Beyond a table's ends, its last piece goes on.
  [[nodiscard]] float light(float signal, int channel) const {
    const std::vector<float>& table = tables_[channel];
    if (table.empty()) return static_cast<float>(light_of(signal, number_));
    const float place = signal * steps;
    const int below = place > 0 ? static_cast<int>(std::min<float>(place, steps - 1)) : 0;
    return table[below] + (place - static_cast<float>(below)) * (table[below + 1] - table[below]);
  }

  [[nodiscard]] float signal(float light, int channel) const {
    const std::vector<float>& table = tables_[channel];
    if (table.empty()) return static_cast<float>(signal_of(light, number_));
    const auto below = std::lower_bound(table.begin() + 1, table.end() - 1, light) - 1;
    const float rise = below[1] - below[0];
    return (static_cast<float>(below - table.begin()) + (rise > 0 ? (light - below[0]) / rise : 0)) / steps;
  }

 private:
  static constexpr int steps = 4 * 255 * 4;  // Every 8-bit sample is on it.
  int number_ = transfer::srgb;
  std::array<std::vector<float>, 3> tables_;
};

/// Applies `change` to each colour sample, on the scale on which white is 1. Grey counts as green.
template <class Change>
Image with_colours_changed(const Image& image, Depth depth, Change change) {
  require(!image.empty(), "the image is empty");
  const std::size_t channels = channels_of(image.format());
  const int colours = colour_channels(image.format());
  Image result(image.size(), make_format(depth, static_cast<int>(channels)));
  std::vector<float> row;
  for (int y = 0; y < image.size().height; ++y) {
    read_unit_row(image, y, row);
    for (std::size_t first = 0; first < row.size(); first += channels) {
      for (int c = 0; c < colours; ++c) row[first + c] = change(row[first + c], colours == 1 ? 1 : c);
    }
    write_unit_row(row, result, y);
  }
  return result;
}

/// Brings light of any primaries to sRGB's, as a display shows it. Returns the brightest finite sample.
float to_display_light(Image& light, const ColourSpace& colour) {
  const std::size_t channels = channels_of(light.format());
  const bool hlg = colour.code_points && colour.code_points->transfer == transfer::hlg;
  const std::array<float, 9> m = matrix_to_srgb(colour);
  const std::span<float> samples = samples_in<float>(light);
  float peak = 1;
  for (std::size_t first = 0; first < samples.size(); first += channels) {
    const std::span<float> pixel = samples.subspan(first, colour_channels(light.format()));
    float luminance = pixel[0];
    if (pixel.size() == 3) {
      const std::array in{pixel[0], pixel[1], pixel[2]};
      for (std::size_t c = 0; c < 3; ++c) pixel[c] = m[3 * c] * in[0] + m[3 * c + 1] * in[1] + m[3 * c + 2] * in[2];
      luminance = 0.2126F * pixel[0] + 0.7152F * pixel[1] + 0.0722F * pixel[2];
    }
    const float gain = hlg ? std::pow(std::max(luminance, 0.0F), 0.2F) : 1;  // BT.2100's, for a display of 1,000 nits.
    for (float& sample : pixel) {
      sample = std::max(sample * gain, 0.0F);
      if (std::isfinite(sample)) peak = std::max(peak, sample);
    }
  }
  return peak;
}

/// Reinhard's curve above a knee, through the peak. It changes nothing where no pixel passes white, and keeps hues.
void tone_map(Image& light, float peak) {
  constexpr float knee = 0.6F;
  const float top = (peak - knee) / (1 - knee);
  const std::span<float> samples = samples_in<float>(light);
  for (std::size_t first = 0; first < samples.size(); first += channels_of(light.format())) {
    const std::span<float> pixel = samples.subspan(first, colour_channels(light.format()));
    for (float& sample : pixel) sample = std::min(sample, peak);
    const float brightest = *std::ranges::max_element(pixel);
    if (!(brightest > knee)) continue;
    const float over = (brightest - knee) / (1 - knee);
    const float mapped = knee + (1 - knee) * over / (1 + over) * (1 + over / top / top);
    for (float& sample : pixel) sample *= std::min(mapped, 1.0F) / brightest;
  }
}

Image tone_mapped(const Image& image, const ColourSpace& colour) {
  Image light = to_linear(image, colour);
  if (const float peak = to_display_light(light, colour); peak > 1) tone_map(light, peak);
  return from_linear(light, {}, depth_of(image.format()));
}

void convert_frame(Frame& frame, bool in_place) {
  Image& image = frame.image;
  if (frame.exact || (frame.colour.icc.empty() && !frame.colour.code_points)) return;
  if (image.empty() || is_srgb(frame.colour)) return declare_srgb(frame);
  const Format format = image.format();
  Image converted;
  if (has_high_range(frame)) {
    converted = tone_mapped(image, frame.colour);
  } else if (const Bytes icc = profile_for(frame.colour, colour_channels(format)); !icc.empty()) {
    const bool native = is_unsigned(format) || depth_of(format) == Depth::f32;
    Image working = !native    ? adapt(image, make_format(Depth::f32, channels_of(format)))
                    : in_place ? image
                               : image.clone();
    transform_to_srgb(icc, working, working);
    converted = adapt(working, format);
  }
  if (!converted.empty() && converted.data() != image.data())
    in_place ? paste(converted, image) : void(image = converted);
  declare_srgb(frame);
}

}  // namespace

bool is_srgb(const ColourSpace& colour) {
  if (colour.code_points) return *colour.code_points == CodePoints{};
  try {
    return colour.icc.empty() || acts_as_srgb(colour.icc);
  } catch (const Error&) {
    return false;
  }
}

bool has_srgb_curve(const ColourSpace& colour) { return is_srgb(colour) || follows_curve(colour, transfer::srgb); }

bool is_linear_light(const Frame& frame) {
  const Format format = frame.image.empty() ? frame.format : frame.image.format();
  return is_float(depth_of(format)) && frame.white <= 1 && follows_curve(frame.colour, transfer::linear);
}

bool has_high_range(const Frame& frame) { return is_hdr(frame.colour) || is_linear_light(frame); }

void convert_to_srgb(Frame& frame) { convert_frame(frame, false); }
void convert_to_srgb_in_place(Frame& frame) { convert_frame(frame, true); }

void declare_srgb(Frame& frame) {
  constexpr std::uint16_t transfer_function = 301, white_point = 318, primaries = 319, gamma = 42240;
  frame.colour = {};
  Metadata& metadata = frame.metadata;
  Exif& exif = metadata.exif;
  if (exif.photo.contains(tag::colour_space)) exif.photo[tag::colour_space] = number_field(field_type::u16, {1});
  if (text_of(exif.interoperability, tag::interoperability_index) == "R03") {  // It means Adobe RGB.
    exif.interoperability[tag::interoperability_index] = text_field("R98");
  }
  erase_fields(exif.image, {transfer_function, white_point, primaries});
  exif.photo.erase(gamma);
  std::erase_if(metadata.chunks, [](const auto& chunk) {
    return is_among(chunk.first, {"mDCV", "mDCv", "cLLI", "cLLi"});
  });
  if (metadata.xmp.empty()) return;
  Xml xmp(metadata.xmp);
  xmp.remove_if([](const Xml::Item& item) {
    return item.is(xmp_space::photoshop, "ICCProfile") || item.is(xmp_space::exif, "ColorSpace");
  });
  xmp.update(metadata.xmp);
}

std::array<std::vector<float>, 3> transfer_curves(const ColourSpace& colour, int count) {
  require(count >= 2, "a transfer curve needs at least 2 samples, not {}", count);
  const LightCurve curve(colour);
  std::array<std::vector<float>, 3> curves;
  for (int c = 0; c < 3; ++c) {
    for (int i = 0; i < count; ++i) curves[c].push_back(curve.light(static_cast<float>(1.0 * i / (count - 1)), c));
  }
  return curves;
}

Image to_linear(const Image& image, const ColourSpace& colour) {
  const Depth depth = depth_of(image.format());
  const auto white = static_cast<float>(full_scale(depth));
  if ((depth == Depth::u8 || depth == Depth::u16) && static_cast<float>(pixel_count(image.size())) > white) {
    const auto tables = transfer_curves(colour, static_cast<int>(white) + 1);
    return with_colours_changed(image, Depth::f32, [&](float signal, int c) {
      return tables[c][static_cast<std::size_t>(signal * white + 0.5F)];
    });
  }
  const LightCurve curve(colour);
  return with_colours_changed(image, Depth::f32, [&](float signal, int c) { return curve.light(signal, c); });
}

Image from_linear(const Image& linear, const ColourSpace& colour, Depth depth) {
  require(depth_of(linear.format()) == Depth::f32, "linear light must be f32, not {}", to_string(linear.format()));
  const LightCurve curve(colour);
  return with_colours_changed(linear, depth, [&](float light, int c) { return curve.signal(light, c); });
}

}  // namespace texflow::io
