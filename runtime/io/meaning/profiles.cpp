#include "runtime/io/meaning/profiles.hpp"

#define CMS_NO_REGISTER_KEYWORD
#include <lcms2.h>

#include <cmath>
#include <mutex>

#include "runtime/core/errors.hpp"
#include "runtime/core/recent.hpp"
#include "runtime/io/containers/bytes.hpp"
#include "runtime/io/containers/owned.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

using Profile = Owned<void, cmsCloseProfile>;
using ToneCurve = Owned<cmsToneCurve, cmsFreeToneCurve>;
using ProfileTransform = std::shared_ptr<void>;

[[noreturn]] void fail_on_profile() {
  fail(ErrorKind::file, "its ICC profile is damaged, so its colours are not known");
}

Profile open_profile(ByteSpan icc) {
  Profile profile(cmsOpenProfileFromMem(icc.data(), static_cast<cmsUInt32Number>(icc.size())));
  if (!profile || profile_channels(icc) == 0) fail_on_profile();
  return profile;
}

ToneCurve tabulated_curve(const std::vector<float>& light) {
  std::vector<std::uint16_t> table(light.size());
  std::ranges::transform(light, table.begin(), [](float value) {
    return static_cast<std::uint16_t>(std::lround(value > 0 ? std::min(value, 1.0F) * 65535 : 0));
  });
  return ToneCurve(cmsBuildTabulatedToneCurve16(nullptr, static_cast<cmsUInt32Number>(table.size()), table.data()));
}

ToneCurve numbered_curve(int number) {
  constexpr std::array srgb{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  if (number == transfer::srgb) return ToneCurve(cmsBuildParametricToneCurve(nullptr, 4, srgb.data()));
  if (number == transfer::linear) return ToneCurve(cmsBuildGamma(nullptr, 1));
  return tabulated_curve(transfer_curves({.code_points = CodePoints{1, number}}, 1024)[0]);
}

/// Grey without primaries. Null if they make no sense.
Profile make_profile(const std::optional<Chromaticities>& primaries, const ToneCurve& curve) {
  if (!curve) return nullptr;
  if (!primaries) return Profile(cmsCreateGrayProfile(cmsD50_xyY(), curve.get()));
  const Chromaticities& xy = *primaries;
  const cmsCIExyY white{xy[6], xy[7], 1};
  const cmsCIExyYTRIPLE colours{{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
  const std::array curves{curve.get(), curve.get(), curve.get()};
  return Profile(cmsCreateRGBProfile(&white, &colours, curves.data()));
}

Profile srgb_profile(int channels, int transfer_number = transfer::srgb) {
  return make_profile(channels == 1 ? std::nullopt : chromaticities_of(1), numbered_curve(transfer_number));
}

Bytes bytes_of_profile(const Profile& profile) {
  cmsUInt32Number size = 0;
  if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) return {};
  Bytes icc(size);
  cmsSaveProfileToMem(profile.get(), icc.data(), &size);
  // With today's date in it, no two runs would write the same file.
  constexpr std::array<std::uint8_t, 12> start_of_2000{0x07, 0xd0, 0, 1, 0, 1};
  std::ranges::copy(start_of_2000, &icc[24]);
  return icc;
}

Chromaticities primaries_or_srgb(int number) { return chromaticities_of(number).value_or(*chromaticities_of(1)); }

cmsUInt32Number lcms_layout(Format format, int colours) {
  const Depth depth = depth_of(format);
  const int space = colours == 1 ? PT_GRAY : colours == 3 ? PT_RGB : PT_CMYK;
  return FLOAT_SH(depth == Depth::f32 ? 1 : 0) | COLORSPACE_SH(space) | CHANNELS_SH(colours) |
         EXTRA_SH(channels_of(format) - colours) | BYTES_SH(sample_bytes(depth));
}

ProfileTransform make_transform(const Profile& source, int colours, Format from, Format to,
                                int transfer_number = transfer::srgb) {
  // Without its one-pixel cache, threads can share a transform. The shortcuts for 16 bits cost accuracy.
  const cmsUInt32Number flags = cmsFLAGS_NOCACHE | (depth_of(from) == Depth::u8 ? 0 : cmsFLAGS_NOOPTIMIZE);
  void* transform =
      cmsCreateTransform(source.get(), lcms_layout(from, colours), srgb_profile(colours, transfer_number).get(),
                         lcms_layout(to, colour_channels(to)), INTENT_PERCEPTUAL, flags);
  if (transform == nullptr) fail_on_profile();
  return {transform, cmsDeleteTransform};
}

/// sRGB comes in many files and under many names, so the test is what the profile does.
bool changes_no_colour(const Profile& profile, int colours) {
  if (colours == 4) return false;
  Bytes before;
  for (int i = 0; i < 16 * 16 * 16; ++i) {
    for (const int shift : {0, 4, 8}) before.push_back(static_cast<std::uint8_t>((i >> shift & 15) * 17));
  }
  Bytes after(before.size());
  const Format format = make_format(Depth::u8, colours);
  cmsDoTransform(make_transform(profile, colours, format, format).get(), before.data(), after.data(),
                 static_cast<cmsUInt32Number>(before.size() / colours));
  return std::equal(before.begin(), before.end(), after.begin(), [](int a, int b) { return std::abs(a - b) <= 1; });
}

/// Null for sRGB. A folder has few profiles, and a transform takes longer to make than a small image to convert.
ProfileTransform cached_transform(ByteSpan icc, Format from, Format to) {
  struct Entry {
    Bytes icc;
    std::pair<Format, Format> formats;
    ProfileTransform transform;
  };
  static std::mutex mutex;
  static Recent<Entry> recent(16);
  const std::lock_guard lock(mutex);
  const Entry* found = recent.find(
      [&](const Entry& entry) { return entry.formats == std::pair(from, to) && as_text(entry.icc) == as_text(icc); });
  if (found != nullptr) return found->transform;
  const Profile profile = open_profile(icc);
  const int colours = profile_channels(icc);
  Entry made{copy_of(icc),
             {from, to},
             changes_no_colour(profile, colours) ? nullptr : make_transform(profile, colours, from, to)};
  return (recent.take() = std::move(made)).transform;
}

template <class Sample>
void subtract_inks(const Image& inks, Image& rgb) {
  constexpr std::uint32_t full = std::numeric_limits<Sample>::max();
  const std::span<const Sample> in = samples_in<Sample>(inks);
  auto* out = rgb.row<Sample>(0);
  for (std::size_t i = 0; i < in.size(); i += 4, out += channels_of(rgb.format())) {
    for (int c = 0; c < 3; ++c) out[c] = static_cast<Sample>(rescaled(full - in[i + c], full, full - in[i + 3]));
  }
}

}  // namespace

int profile_channels(ByteSpan icc) {
  if (icc.size() < 132 || !has_text(icc, 36, "acsp")) return 0;
  return has_text(icc, 16, "GRAY") ? 1 : has_text(icc, 16, "RGB ") ? 3 : has_text(icc, 16, "CMYK") ? 4 : 0;
}

// lcms2 reads this tag only from 2.14.
std::optional<CodePoints> code_points_in_profile(ByteSpan icc) {
  const ByteSpan table = slice(icc, 132, 12 * big_at(icc, 128, 4));
  for (std::size_t at = 0; at < table.size(); at += 12) {
    const ByteSpan data = slice(icc, big_at(table, at + 4, 4), 12);
    if (has_text(table, at, "cicp") && data.size() == 12) return CodePoints{data[8], data[9]};
  }
  return std::nullopt;
}

Bytes profile_for(const ColourSpace& colour, int channels) {
  const auto primaries = [&](int number) {
    return channels == 1 ? std::nullopt : std::optional(primaries_or_srgb(number));
  };
  if (const auto& points = colour.code_points) {
    if (*points == CodePoints{}) return {};
    return bytes_of_profile(make_profile(primaries(points->primaries), numbered_curve(points->transfer)));
  }
  if (colour.icc.empty() || profile_channels(colour.icc) == channels) return colour.icc;
  if (has_srgb_curve(colour)) return {};
  return bytes_of_profile(make_profile(primaries(1), tabulated_curve(profile_curves(colour.icc, 1024)[1])));
}

Bytes profile_of_gamma(double gamma, const std::optional<Chromaticities>& primaries, bool has_colours) {
  const Chromaticities srgb = primaries_or_srgb(1);
  const auto near = [](double a, double b) { return std::abs(a - b) < 0.005; };
  const bool srgb_primaries =
      !has_colours || !primaries || std::ranges::equal(*primaries, srgb, near) || (*primaries)[7] <= 0;
  // Writers put 1/2.2 where they mean sRGB.
  const bool srgb_gamma = gamma < 0.01 || gamma > 100 || std::abs(2.2 * gamma - 1) < 0.02;
  if (srgb_primaries && srgb_gamma) return {};
  const ToneCurve curve = srgb_gamma ? numbered_curve(transfer::srgb) : ToneCurve(cmsBuildGamma(nullptr, 1 / gamma));
  return bytes_of_profile(make_profile(!has_colours ? std::nullopt : srgb_primaries ? srgb : primaries, curve));
}

const Bytes& adobe_rgb_profile() {
  static const Bytes icc =
      bytes_of_profile(make_profile(Chromaticities{0.64, 0.33, 0.21, 0.71, 0.15, 0.06, 0.3127, 0.3290},
                                    ToneCurve(cmsBuildGamma(nullptr, 563.0 / 256))));
  return icc;
}

bool acts_as_srgb(ByteSpan icc) {
  const int colours = profile_channels(icc);
  if (colours == 0) fail_on_profile();
  const Format format = make_format(Depth::u8, colours);
  return colours != 4 && cached_transform(icc, format, format) == nullptr;
}

std::array<std::vector<float>, 3> profile_curves(ByteSpan icc, int count) {
  const Profile profile = open_profile(icc);
  const int colours = profile_channels(icc);
  if (colours == 4) fail_on_profile();
  std::vector<float> signals(count);
  for (int i = 0; i < count; ++i) signals[i] = static_cast<float>(i) / static_cast<float>(count - 1);

  std::array<std::vector<float>, 3> curves{signals, signals, signals};
  constexpr std::array tags{cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
  for (int c = 0; c < 3; ++c) {
    const auto* curve =
        static_cast<cmsToneCurve*>(cmsReadTag(profile.get(), colours == 1 ? cmsSigGrayTRCTag : tags[c]));
    if (curve != nullptr) {
      for (float& value : curves[c]) value = cmsEvalToneCurveFloat(curve, value);
      continue;
    }
    // A profile of tables has no curves of its own, so its greys stand for them.
    const Format format = make_format(Depth::f32, colours);
    const ProfileTransform transform = make_transform(profile, colours, format, format, transfer::linear);
    for (float& value : curves[c]) {
      std::array pixel{value, value, value};
      cmsDoTransform(transform.get(), pixel.data(), pixel.data(), 1);
      value = pixel[colours / 2];
    }
    return {curves[c], curves[c], curves[c]};
  }
  return curves;
}

std::array<float, 9> matrix_to_srgb(const ColourSpace& colour) {
  std::array<float, 9> corners{1, 0, 0, 0, 1, 0, 0, 0, 1};
  if (colour.code_points ? colour.code_points->primaries == 1 : profile_channels(colour.icc) != 3) return corners;
  const Profile profile = colour.code_points ? make_profile(primaries_or_srgb(colour.code_points->primaries),
                                                            numbered_curve(transfer::linear))
                                             : open_profile(colour.icc);
  cmsDoTransform(make_transform(profile, 3, Format::f32x3, Format::f32x3, transfer::linear).get(), corners.data(),
                 corners.data(), 3);
  return {corners[0], corners[3], corners[6], corners[1], corners[4], corners[7], corners[2], corners[5], corners[8]};
}

void transform_to_srgb(ByteSpan icc, const Image& from, Image& to) {
  const ProfileTransform transform = cached_transform(icc, from.format(), to.format());
  for (int y = 0; transform && y < from.size().height; ++y) {
    cmsDoTransform(transform.get(), from.row<std::byte>(y), to.row<std::byte>(y), from.size().width);
  }
}

void inks_to_srgb(const Image& inks, ByteSpan icc, Image& rgb) {
  if (!icc.empty()) return transform_to_srgb(icc, inks, rgb);
  depth_of(rgb.format()) == Depth::u8 ? subtract_inks<std::uint8_t>(inks, rgb)
                                      : subtract_inks<std::uint16_t>(inks, rgb);
}

}  // namespace texflow::io
