#include <opencv2/imgproc.hpp>
#include <texflow/bilateral.hpp>
#include <texflow/text.hpp>

#include "tests/conformance/stencils.hpp"

namespace texflow::test {
namespace {

int bilateral_radius(const Bilateral::Options& options) {
  return std::max(1, options.diameter > 0 ? options.diameter / 2 : cvRound(1.5 * options.sigma_space.initial()));
}

cv::Mat bilateral_model(const cv::Mat& image, const cv::Mat& guide, const Bilateral::Options& options) {
  const int radius = bilateral_radius(options);
  const Margin reach{radius, radius, radius, radius};
  const cv::Mat values = extended(image, reach, options.border, options.border_value.initial());
  const cv::Mat guides = extended(guide, reach, options.border, options.border_value.initial());
  const double space = -0.5 / std::pow(options.sigma_space.initial(), 2);
  const double colour = -0.5 / std::pow(options.sigma_color.initial(), 2);
  const int channels = image.channels();
  const int guide_channels = guide.channels();

  cv::Mat result = cv::Mat::zeros(image.size(), values.type());
  for (int index = 0; index < image.rows * image.cols; ++index) {
    const int x = index % image.cols + radius;
    const int y = index / image.cols + radius;
    const auto* centre = guides.ptr<double>(y, x);
    auto* sums = result.ptr<double>(y - radius, x - radius);
    double total = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      const auto half = static_cast<int>(std::sqrt(radius * radius - dy * dy));
      const auto* value = values.ptr<double>(y + dy, x - half);
      const auto* other = guides.ptr<double>(y + dy, x - half);
      for (int dx = -half; dx <= half; ++dx, value += channels, other += guide_channels) {
        double difference = 0;
        for (int c = 0; c < guide_channels; ++c) difference += std::abs(other[c] - centre[c]);
        // A pixel with a NaN gives and gets no weight, so it becomes 0 / 0.
        if (std::isnan(difference)) continue;
        const double weight = std::exp(space * (dx * dx + dy * dy) + colour * difference * difference);
        for (int c = 0; c < channels; ++c) sums[c] += weight * value[c];
        total += weight;
      }
    }
    for (int c = 0; c < channels; ++c) sums[c] /= total;
  }
  return result;
}

/// With a second input it is the joint filter. `sigma_color` is given as a share of the guide's white.
Case bilateral_case(Bilateral::Options options, Border border, const Mats& images) {
  const Format format = format_of(images.front());
  options.sigma_color = options.sigma_color.initial() * full_scale(depth_of(format_of(images.back())));
  options.border = border;
  const bool is_joint = images.size() == 2;
  if (!is_joint) options.border_value = value_beyond(border, format);
  const auto reference = [=](const Mats& inputs) {
    if (is_joint || (format != Format::u8x1 && format != Format::u8x3)) {
      return bilateral_model(inputs.front(), inputs.back(), options);
    }
    const int radius = bilateral_radius(options);
    return with_border(
        inputs[0], {radius, radius}, border, options.border_value.initial(), [&](const cv::Mat& from, cv::Mat& to) {
          cv::bilateralFilter(from, to, options.diameter, options.sigma_color.initial(), options.sigma_space.initial());
        });
  };
  return {.name = fmt::format("{}bilateral d={} {:.3g},{} {}", is_joint ? "joint " : "", options.diameter,
                              options.sigma_color.initial(), options.sigma_space.initial(), to_string(border)),
          .filter = is_joint ? Filter(JointBilateral(options)) : Bilateral(options),
          .inputs = images,
          .reference = reference,
          .tolerance = {.relative = 1e-4},
          .window = {2 * bilateral_radius(options) + 1, 2 * bilateral_radius(options) + 1}};
}

void sample_bilaterals(Sample& sample, Format format) {
  const Border border = sample.border();
  const auto options = sample.one_of<Bilateral::Options>({{.diameter = 9, .sigma_color = 0.12, .sigma_space = 3},
                                                          {.diameter = 5, .sigma_color = 0.6, .sigma_space = 50},
                                                          {.diameter = 1, .sigma_color = 0.3, .sigma_space = 1},
                                                          {.sigma_color = 0.02, .sigma_space = 4.2}});
  add_at_awkward_sizes(sample, format, Content::blocks,
                       [&](const cv::Mat& input) { return bilateral_case(options, border, {input}); });
}

CONFORMANCE("An 8-bit Bilateral matches cv::bilateralFilter", "[bilateral]", 8) {
  sample_bilaterals(sample, sample.format({Depth::u8}));
}

CONFORMANCE("A deeper Bilateral matches the model", "[bilateral]", 8) {
  sample_bilaterals(sample, sample.format(deep_depths));
}

CONFORMANCE("JointBilateral takes its weights from the guide", "[bilateral]", 5) {
  const Format format = sample.format();
  const Depth guide_depth = sample.one_of(all_depths);
  const Format guide = make_format(guide_depth, sample.one_of({1, 2, 3, 4}));
  const Mats inputs{picture({83, 57}, format), picture({83, 57}, guide, Content::blocks, 1)};
  Case joint = bilateral_case({.diameter = 7, .sigma_color = 0.15, .sigma_space = 2}, sample.border(), inputs);
  joint.place = sample.place();
  sample.add(std::move(joint));
}

CONFORMANCE("Bilateral takes any window, and very wide and very tall images", "[bilateral][extreme]", 3) {
  const Format format = sample.each_of({Format::u8x3, Format::u8x1});
  const Border border = sample.border();
  for (const Size size : extreme_sizes) {
    sample.add(bilateral_case({.diameter = 3, .sigma_color = 0.4, .sigma_space = 2}, border, {picture(size, format)}));
  }
  sample.add(bilateral_case({.diameter = 151, .sigma_color = 0.2, .sigma_space = 40}, border,
                            {picture({31, 23}, format, Content::blocks)}));
}

CONFORMANCE("Bilateral does not spread a NaN", "[bilateral][nan]", 2) {
  sample.add(bilateral_case({.diameter = 5, .sigma_color = 0.2, .sigma_space = 2}, sample.border(),
                            {picture_with_nans(sample.each_of({1, 3}))}));
}

CONFORMANCE("A Bilateral with a vanishing sigma copies", "[bilateral]", 1) {
  const cv::Mat input = picture({45, 31}, sample.format(), Content::blocks);
  for (const auto& [colour, space] : {std::pair{0.0, 3.0}, std::pair{30.0, 1e-6}}) {
    sample.add({.name = fmt::format("bilateral {},{}", colour, space),
                .filter = Bilateral({.diameter = 5, .sigma_color = colour, .sigma_space = space}),
                .inputs = {input},
                .reference = [](const Mats& inputs) { return inputs[0]; },
                .tolerance = identical(),
                .window = {5, 5}});
  }
}

TEST_CASE("Bilateral refuses options that mean nothing", "[bilateral]") {
  CHECK_REFUSED(Bilateral({.sigma_color = NAN, .sigma_space = 1}), "sigma_color");
  CHECK_REFUSED(Bilateral({.sigma_color = 1, .sigma_space = INFINITY}), "sigma_space");
  CHECK_REFUSED(Bilateral({.diameter = 100000, .sigma_color = 1, .sigma_space = 1}), "limit");
  CHECK_REFUSED(Bilateral({.sigma_color = 1, .sigma_space = 1e12}), "limit");
  CHECK_REFUSED(Bilateral({.diameter = -3, .sigma_color = 1, .sigma_space = 1}), "diameter must not be negative");
  CHECK_REFUSED(apply(Image({4, 4}, Format::u8x1), parse_pipeline("bilateral sigma_space=3")), "give a sigma_color");
  CHECK_REFUSED(apply(Image({4, 4}, Format::u8x1), parse_pipeline("bilateral sigma_color=3")), "give a sigma_space");
}

}  // namespace
}  // namespace texflow::test
