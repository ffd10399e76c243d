#include "filters/catalog/spellings.hpp"

#include <algorithm>
#include <array>

#include "filters/catalog/words.hpp"

namespace texflow::text {
namespace {

// Each entry is one of our names, and then what else means exactly that. A word that means one thing in OpenCV and
// another in Pillow, such as `blur`, is left out, and so is refused.
constexpr std::string_view stage_spellings =
    "gaussian gaussianblur;box boxfilter;median medianblur medianfilter;bilateral bilateralfilter;guided guidedfilter;"
    "convolve filter2d;separable sepfilter2d;unsharp unsharpmask;erode minfilter;dilate maxfilter;affine warpaffine;"
    "perspective warpperspective;pad copymakeborder;color colour cvtcolor;convert convertto;normalize normalise";

constexpr std::string_view key_spellings =
    "size ksize dsize;method interpolation resample flags;sigma sigmax;sigmacolor sigmacolour;diameter d;"
    "border bordertype bordermode;bordervalue value fillcolor fill;to ddepth;scale fx;scaley fy;degrees angle;matrix m;"
    "x kernelx;y kernely;element kernel;camera cameramatrix;distortion distcoeffs;newcamera newcameramatrix;"
    "deviation std;normalize normalise";

constexpr std::string_view choice_spellings =
    "nearest internearest;linear bilinear trilinear interlinear;cubic bicubic intercubic;area box interarea;"
    "lanczos antialias lanczos4 interlanczos4;pillow pil;opencv cv cv2;"
    "reflect101 borderreflect101 borderdefault;reflect borderreflect;replicate borderreplicate edge;wrap borderwrap;"
    "constant borderconstant;rect rectangle morphrect;ellipse morphellipse;cross morphcross;"
    "grey gray greyscale grayscale l;greyalpha grayalpha la;"
    "horizontal flipleftright leftright;vertical fliptopbottom topbottom;diagonal transpose;"
    "u8 uint8 8u cv8u;u16 uint16 16u cv16u;s16 int16 16s cv16s;f16 float16 16f cv16f;f32 float32 32f cv32f";

// Also without a module or class before it, as in `cv::` or `Image.Resampling.`.
std::string bare_spelling(std::string_view word) {
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  std::string bare = lower_case(word);
  if (bare.empty() || !is_letter(bare.front())) return bare;  // The `-` and `.` of a number count.
  bare.erase(0, bare.find_last_of(".:") + 1);
  std::erase_if(bare, [](char c) { return c == '_' || c == '-'; });
  return bare;
}

}  // namespace

std::optional<std::size_t> find_spelled(NameKind kind, std::string_view typed, const std::vector<std::string>& names) {
  if (const auto exact = std::ranges::find(names, typed); exact != names.end()) return exact - names.begin();
  const std::string bare = bare_spelling(typed);
  if (const auto same = std::ranges::find(names, bare, bare_spelling); same != names.end()) return same - names.begin();
  constexpr std::array tables{stage_spellings, key_spellings, choice_spellings};
  for (const std::string_view entry : split(tables.at(static_cast<std::size_t>(kind)), ";")) {
    const auto words = split(entry, " ");
    const auto ours = std::ranges::find(names, words.front(), bare_spelling);
    if (ours != names.end() && std::ranges::count(words, bare) > 0) return ours - names.begin();
  }
  return std::nullopt;
}

bool is_opencv_method(std::string_view typed) {
  const std::string bare = bare_spelling(typed);
  return bare.starts_with("inter") || bare == "lanczos4";
}

}  // namespace texflow::text
