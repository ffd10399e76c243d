// Work just off the usual paths, on a photo's size: steep ratios, deep pixels, alpha, linear light, turns, wide windows
// and unaligned rows. A row with no suffix is the plain filter for those that follow it.
#include <fmt/format.h>

#include <texflow/geometry.hpp>
#include <texflow/guided.hpp>
#include <texflow/pointwise.hpp>

#include "apps/bench/cells/operations.hpp"
#include "apps/bench/cells/pillow.hpp"
#include "apps/bench/cells/windows.hpp"
#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/pictures.hpp"

namespace texflow::bench::cliffs {
namespace {

using enum Format;
using enum Resize::Method;
using Model = std::function<cv::Mat(const cv::Mat&)>;

constexpr Size photo{3264, 2448};

Size scaled_to(int width) { return {width, (width * photo.height + photo.width / 2) / photo.width}; }

Operation modelled(const Filter& filter, Model model, Tolerance tolerance) {
  return {filter,
          [model = std::move(model)](cv::InputArray in, cv::OutputArray out) { model(in.getMat()).copyTo(out); },
          tolerance};
}

cv::Mat converted(const cv::Mat& image, int depth, double scale = 1) {
  cv::Mat result;
  image.convertTo(result, depth, scale);
  return result;
}

cv::Mat result_of(const Operation& operation, const cv::Mat& image) {
  cv::Mat result;
  operation.opencv(image, result);
  return result;
}

Operation with_alpha(const Operation& plain) {
  const auto weights = [](const cv::Mat& image) {
    cv::Mat alpha;
    cv::extractChannel(image, alpha, 3);
    cv::Mat all;
    cv::merge(std::vector<cv::Mat>{alpha / 255, alpha / 255, alpha / 255, cv::Mat::ones(image.size(), CV_32F)}, all);
    return all;
  };
  const auto model = [=](const cv::Mat& bytes) {
    const cv::Mat image = converted(bytes, CV_32F);
    const cv::Mat filtered = result_of(plain, image.mul(weights(image)));
    return converted(filtered / weights(filtered), CV_8U);
  };
  // A pixel whose alpha rounds to 0 loses its colour, which the model leaves out.
  return modelled(Premultiplied(plain.filter), model, {.mean = 0.05, .share_above_one = 1e-4});
}

Operation in_linear_light(const Operation& plain) {
  const auto model = [=](const cv::Mat& bytes) {
    cv::Mat image = converted(bytes, CV_32F, 1.0 / 255);
    for (float& v : cv::Mat_<float>(image.reshape(1)))
      v = v <= 0.04045F ? v / 12.92F : std::pow((v + 0.055F) / 1.055F, 2.4F);
    image = result_of(plain, image);
    for (float& v : cv::Mat_<float>(image.reshape(1)))
      v = v <= 0.0031308F ? v * 12.92F : 1.055F * std::pow(v, 1 / 2.4F) - 0.055F;
    return converted(image, CV_8U, 255);
  };
  return modelled(ToLinear() | plain.filter | ToSrgb({.to = Depth::u8}), model, {.max = 1});
}

Operation after_a_turn(const Operation& plain) {
  const auto model = [=](const cv::Mat& image) {
    cv::Mat turned;
    cv::rotate(image, turned, cv::ROTATE_90_COUNTERCLOCKWISE);
    return result_of(plain, turned);
  };
  return modelled(Turn({.degrees = 90}) | plain.filter, model, plain.tolerance);
}

/// He, Sun and Tang's equations for a colour image that guides itself.
cv::Mat guided_model(const cv::Mat& bytes, int radius, float eps) {
  using Terms = cv::Vec<float, 12>;  // A 3x3 matrix and a colour.
  const cv::Mat_<cv::Vec3f> image = converted(bytes, CV_32F) - cv::Scalar::all(128);
  cv::Mat_<Terms> terms(image.size());
  const auto update = [&](const auto& change) {
    terms.forEach([&](Terms& own, const int* at) {
      const auto [matrix, colour] = change(cv::Matx33f(own.val), cv::Vec3f(own.val + 9), image(at[0], at[1]));
      std::copy_n(colour.val, 3, std::copy_n(matrix.val, 9, own.val));
    });
    cv::blur(terms, terms, {2 * radius + 1, 2 * radius + 1}, {-1, -1}, cv::BORDER_REFLECT);
  };
  update([](const cv::Matx33f&, const cv::Vec3f&, const cv::Vec3f& own) { return std::pair(own * own.t(), own); });
  update([=](const cv::Matx33f& products, const cv::Vec3f& mean, const cv::Vec3f&) {
    const cv::Matx33f covariances = products - mean * mean.t();
    const cv::Matx33f slopes = (covariances + cv::Matx33f::eye() * eps).inv() * covariances;
    return std::pair(slopes, cv::Vec3f(mean - slopes * mean));
  });
  cv::Mat_<cv::Vec3b> result(image.size());
  result.forEach([&](cv::Vec3b& own, const int* at) {
    const float* fit = terms(at[0], at[1]).val;
    own = cv::Matx33f(fit) * image(at[0], at[1]) + cv::Vec3f(fit + 9) + cv::Vec3f::all(128);
  });
  return result;
}

/// For one channel of 16 bits, with a histogram that slides along each row.
cv::Mat deep_median(const cv::Mat& image, int side) {
  cv::Mat_<std::uint16_t> whole;
  cv::copyMakeBorder(image, whole, side / 2, side / 2, side / 2, side / 2, cv::BORDER_REPLICATE);
  cv::Mat_<std::uint16_t> result(image.size());
  cv::parallel_for_({0, image.rows}, [&](const cv::Range& rows) {
    for (int y = rows.start; y < rows.end; ++y) {
      cv::Mat_<int> fine = cv::Mat::zeros(256, 256, CV_32S);
      std::array<int, 256> coarse{};
      const auto count = [&](int x, int change) {
        for (int row = y; row < y + side; ++row) {
          coarse[whole(row, x) / 256] += change;
          fine[0][whole(row, x)] += change;
        }
      };
      for (int x = 0; x < side - 1; ++x) count(x, 1);
      for (int x = 0; x < image.cols; count(x++, -1)) {
        count(x + side - 1, 1);
        int below = side * side / 2;
        int high = 0;
        while (below >= coarse[high]) below -= coarse[high++];
        const int* bin = fine[high];
        while (below >= *bin) below -= *bin++;
        result(y, x) = static_cast<std::uint16_t>(bin - fine[0]);
      }
    }
  });
  return result;
}

class Rows {
 public:
  void add(const std::string& name, Operation operation, Format format, Size size = photo, bool unaligned = false) {
    cells.push_back({name, std::move(operation), {{size, format}}, unaligned});
  }
  void add_shrinks(Resize::Method method, int width, std::initializer_list<Format> formats) {
    for (const Format format : formats) {
      add(fmt::format("{} to {}", method == linear ? "linear" : "lanczos", width),
          pillow_resize(method, scaled_to(width), format), format);
    }
  }

  std::vector<Cell> cells;
};

void add_resizes(Rows& rows) {
  rows.add_shrinks(linear, 299, {u8x1, u8x3, u8x4, u16x1, f32x1, f32x3});
  rows.add_shrinks(lanczos, 299, {u8x1, u8x3, u16x3, f32x1, f32x3});
  rows.add("lanczos to 299, rows only", pillow_resize(lanczos, {299, photo.height}, u8x3), u8x3);
  rows.add_shrinks(lanczos, 640, {u8x3});
  rows.add_shrinks(lanczos, 48, {u8x3, u16x3});
  rows.add_shrinks(lanczos, 1024, {u16x1, f32x1, f32x3});
  rows.add_shrinks(lanczos, 1600, {u16x3, u8x3, u8x4});
  const Operation web = pillow_resize(lanczos, scaled_to(1600), u8x3);
  rows.add("lanczos to 1600, alpha", with_alpha(web), u8x4);
  rows.add("lanczos to 1600, linear light", in_linear_light(web), u8x3);
  rows.add("lanczos to 1600, turned", after_a_turn(pillow_resize(lanczos, {1200, 1600}, u8x3)), u8x3);
  rows.add("opencv area to 1000", resize(area, scaled_to(1000), f32x3), f32x3);
  rows.add("opencv linear to 1920", resize(linear, scaled_to(1920), f32x3), f32x3);
  rows.add("opencv nearest to 1920", resize(nearest, scaled_to(1920), u8x3), u8x3);
}

void add_blurs(Rows& rows) {
  for (const int taps : {5, 13, 31}) {
    const std::string name = fmt::format("gaussian {}", taps);
    for (const Format format : {u8x4, f32x3}) rows.add(name, gaussian(taps, format), format);
    rows.add(name + ", alpha", with_alpha(gaussian(taps, u8x4)), u8x4);
  }
  rows.add("gaussian 13", gaussian(13, u16x3), u16x3);
  rows.add("gaussian 13", gaussian(13, u8x3), u8x3);
  rows.add("gaussian 13, linear light", in_linear_light(gaussian(13, u8x3)), u8x3);
}

void add_unaligned(Rows& rows) {
  const auto add_both = [&](const std::string& name, const Operation& operation, Format format) {
    rows.add(name + ", aligned", operation, format);
    rows.add(name + ", unaligned", operation, format, {photo.width - 1, photo.height}, true);
  };
  for (const Format format : {u8x3, u8x4}) {
    add_both("gaussian 5", gaussian(5, format), format);
    add_both("2D 3x3", convolve(random_kernel(3), format), format);
  }
  add_both("gaussian 13", gaussian(13, u8x3), u8x3);
  add_both("gaussian 5", gaussian(5, f32x1), f32x1);
  add_both("lanczos to 299", pillow_resize(lanczos, scaled_to(299), u8x3), u8x3);
  add_both("lanczos to 1601", pillow_resize(lanczos, scaled_to(1601), u8x3), u8x3);
}

void run_cliffs(const Options& options, Results& results) {
  Rows rows;
  add_resizes(rows);
  add_blurs(rows);
  const auto guided = [](const cv::Mat& image) { return guided_model(image, 8, 400); };
  rows.add("guided 8", modelled(Guided({.radius = 8, .eps = 400}), guided, {.max = 1}), u8x3);
  for (const int side : {9, 31}) {
    const std::string name = fmt::format("median {}", side);
    const auto model = [=](const cv::Mat& image) { return deep_median(image, side); };
    rows.add(name, median_of(side, {photo, u8x1}), u8x1);
    rows.add(name, modelled(Median({.size = side}), model, {.max = 0}), u16x1);
  }
  rows.add("bilateral 9", bilateral(9, u8x3), u8x3, {3840, 2160});
  add_unaligned(rows);

  const Rig rig(options.device);
  describe(rig, results);
  results.ratios = {{"texflow", "copy"}};
  run_cells(rows.cells, {texflow_contender("texflow", rig, options), floor_contender(rig)}, options, results);
}

const Registration suite({"cliffs", "Work just off the usual paths, beside a plain copy", run_cliffs});

}  // namespace
}  // namespace texflow::bench::cliffs
