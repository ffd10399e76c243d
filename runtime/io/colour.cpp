// The parts of pixels.hpp that use ICC profiles.
#include <algorithm>
#include <cstdlib>
#include <list>
#include <mutex>

#include "runtime/io/byte_order.hpp"
#include "runtime/io/codecs/codec.hpp"

#if TEXFLOW_HAS_ICC
#define CMS_NO_REGISTER_KEYWORD
#include <lcms2.h>
#endif

namespace texflow::io {
namespace {

#if TEXFLOW_HAS_ICC

using Profile = Owned<void, cmsCloseProfile>;

Profile srgb_profile(bool grey) {
  Profile rgb(cmsCreate_sRGBProfile());
  if (!grey) return rgb;
  const auto* curve = static_cast<const cmsToneCurve*>(cmsReadTag(rgb.get(), cmsSigGreenTRCTag));
  return Profile(cmsCreateGrayProfile(cmsD50_xyY(), curve));
}

Bytes make_adobe_rgb_profile() {
  const cmsCIExyY d65{0.3127, 0.3290, 1};
  const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
  const Owned<cmsToneCurve, cmsFreeToneCurve> curve(cmsBuildGamma(nullptr, 563.0 / 256));
  const std::array curves{curve.get(), curve.get(), curve.get()};
  const Profile profile(cmsCreateRGBProfile(&d65, &primaries, curves.data()));
  cmsUInt32Number size = 0;
  if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) throw std::bad_alloc();
  Bytes icc(size);
  cmsSaveProfileToMem(profile.get(), icc.data(), &size);
  // With today's date in it, no two runs would write the same file.
  constexpr std::array<std::uint8_t, 12> start_of_2000{0x07, 0xd0, 0, 1, 0, 1};
  std::ranges::copy(start_of_2000, &icc[24]);
  return icc;
}

cmsUInt32Number lcms_layout(Format format, int colours) {
  const Depth depth = depth_of(format);
  const int space = colours == 1 ? PT_GRAY : colours == 3 ? PT_RGB : PT_CMYK;
  return FLOAT_SH(depth == Depth::f32 ? 1 : 0) | COLORSPACE_SH(space) | CHANNELS_SH(colours) |
         EXTRA_SH(channels_of(format) - colours) | BYTES_SH(sample_bytes(depth));
}

std::shared_ptr<void> make_transform(ByteSpan icc, Format from, Format to) {
  const int colours = profile_channels(icc);
  const Profile source(cmsOpenProfileFromMem(icc.data(), static_cast<cmsUInt32Number>(icc.size())));
  // Without its one-pixel cache, threads can share a transform. The shortcuts for 16 bits cost accuracy.
  const cmsUInt32Number flags = cmsFLAGS_NOCACHE | (depth_of(from) == Depth::u8 ? 0 : cmsFLAGS_NOOPTIMIZE);
  void* transform = !source
                        ? nullptr
                        : cmsCreateTransform(source.get(), lcms_layout(from, colours), srgb_profile(colours == 1).get(),
                                             lcms_layout(to, colour_channels(to)), INTENT_PERCEPTUAL, flags);
  if (transform == nullptr) fail(ErrorKind::file, "its ICC profile is damaged, so it cannot be converted to sRGB");
  return {transform, cmsDeleteTransform};
}

/// sRGB comes in many files and under many names, so the test is what the profile does.
bool acts_as_srgb(ByteSpan icc) {
  const int colours = profile_channels(icc);
  if (colours == 4) return false;
  Bytes before;
  for (int i = 0; i < 16 * 16 * 16; ++i) {
    for (const int shift : {0, 4, 8}) before.push_back(static_cast<std::uint8_t>((i >> shift & 15) * 17));
  }
  Bytes after(before.size());
  const Format format = make_format(Depth::u8, colours);
  cmsDoTransform(make_transform(icc, format, format).get(), before.data(), after.data(),
                 static_cast<cmsUInt32Number>(before.size() / colours));
  return std::equal(before.begin(), before.end(), after.begin(), [](int a, int b) { return std::abs(a - b) <= 1; });
}

/// Null for sRGB. A folder has few profiles, and a transform takes longer to make than a small image to convert.
std::shared_ptr<void> cached_transform(ByteSpan icc, Format from, Format to) {
  struct Entry {
    Bytes icc;
    Format from;
    std::shared_ptr<void> transform;
  };
  static std::mutex mutex;
  static std::list<Entry> recent;
  const std::lock_guard lock(mutex);
  const auto found = std::find_if(recent.begin(), recent.end(), [&](const Entry& entry) {
    return entry.from == from && as_text(entry.icc) == as_text(icc);
  });
  if (found != recent.end()) {
    recent.splice(recent.begin(), recent, found);
  } else {
    recent.push_front({{icc.begin(), icc.end()}, from, acts_as_srgb(icc) ? nullptr : make_transform(icc, from, to)});
    if (recent.size() > 16) recent.pop_back();
  }
  return recent.front().transform;
}

/// The images may be the same one. Alpha is not touched.
void transform_to_srgb(ByteSpan icc, const Image& from, Image& to) {
  const std::shared_ptr<void> transform = cached_transform(icc, from.format(), to.format());
  for (int y = 0; transform && y < from.size().height; ++y) {
    cmsDoTransform(transform.get(), from.row<std::byte>(y), to.row<std::byte>(y), from.size().width);
  }
}

bool needs_transform(ByteSpan icc, Format format) { return cached_transform(icc, format, format) != nullptr; }

#else

Bytes make_adobe_rgb_profile() { return {}; }

bool needs_transform(ByteSpan /*icc*/, Format /*format*/) { return true; }

void transform_to_srgb(ByteSpan /*icc*/, const Image& /*from*/, Image& /*to*/) {
  fail(ErrorKind::unsupported, "converting from an ICC profile needs lcms2, which was missing when texflow was built");
}

#endif

template <class Sample>
void subtract_inks(const Image& inks, Image& rgb) {
  constexpr std::uint32_t full = std::numeric_limits<Sample>::max();
  const auto* in = inks.row<Sample>(0);
  auto* out = rgb.row<Sample>(0);
  for (const Sample* end = in + inks.byte_count() / sizeof(Sample); in != end; in += 4) {
    for (int c = 0; c < 3; ++c) *out++ = static_cast<Sample>(rescaled(full - in[c], full, full - in[3]));
  }
}

}  // namespace

int profile_channels(ByteSpan icc) {
  if (icc.size() < 132 || !has_text(icc, 36, "acsp")) return 0;
  return has_text(icc, 16, "GRAY") ? 1 : has_text(icc, 16, "RGB ") ? 3 : has_text(icc, 16, "CMYK") ? 4 : 0;
}

const Bytes& adobe_rgb_profile() {
  static const Bytes icc = make_adobe_rgb_profile();
  return icc;
}

bool is_srgb(ByteSpan icc) {
  try {
    return !needs_transform(icc, make_format(Depth::u8, profile_channels(icc)));
  } catch (const Error&) {
    return false;
  }
}

void convert_to_srgb(Image& image, Metadata& metadata) {
  if (metadata.icc.empty()) return;
  const Format format = image.format();
  if (profile_channels(metadata.icc) != colour_channels(format)) {
    fail(ErrorKind::file, "its ICC profile is damaged or not for {} pixels", to_string(format));
  }
  const bool native = depth_of(format) <= Depth::u16 || depth_of(format) == Depth::f32;
  Image working = native ? image : adapt(image, make_format(Depth::f32, channels_of(format)), {});
  transform_to_srgb(metadata.icc, working, working);
  image = adapt(working, format, {});
  declare_srgb(metadata);
}

Image cmyk_to_srgb(const Image& inks, ByteSpan icc) {
  Image rgb(inks.size(), make_format(depth_of(inks.format()), 3));
  if (!icc.empty()) {
    transform_to_srgb(icc, inks, rgb);
  } else if (rgb.format() == Format::u8x3) {
    subtract_inks<std::uint8_t>(inks, rgb);
  } else {
    subtract_inks<std::uint16_t>(inks, rgb);
  }
  return rgb;
}

}  // namespace texflow::io
