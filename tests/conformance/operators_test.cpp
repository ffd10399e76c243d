// Every variant and storage of the operators. tests/opencv tries their options, through the drop-ins.
#include <opencv2/imgproc.hpp>
#include <opencv2/photo.hpp>
#include <texflow/texflow.hpp>

#include "tests/conformance/stencils.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"

namespace texflow::test::operators {
namespace {

template <class Call>
auto by_opencv(Call call) {
  return [call](const Mats& inputs) {
    cv::Mat result;
    call(inputs, result);
    return result;
  };
}

CONFORMANCE("Sums, bits and comparisons of integers are exact, also in 32 bits", "[arithmetic]", 3) {
  const Format format = sample.format({Depth::s32, Depth::u8, Depth::s16, Depth::u16});
  const Filter chain("chain", 2, [](const std::vector<Node>& in) {
    const Node mixed = Bitwise({Bitwise::Operation::differ})(AbsDiff()(in[0], in[1]), in[1] | Subtract({.value = 77}));
    return Select()({Compare({Compare::Relation::less})(in[0], in[1]), mixed, in[0] | Max({.value = 16777217})});
  });
  const auto reference = by_opencv([](const Mats& in, cv::Mat& result) {
    // By way of doubles, since OpenCV's 32-bit sums wrap.
    const auto stored = [&](const cv::Mat& exact) {
      cv::Mat saturated;
      cv::Mat(cv::max(cv::min(exact.reshape(1), INT_MAX), INT_MIN)).convertTo(saturated, in[0].depth());
      return saturated.reshape(in[0].channels());
    };
    const cv::Mat first = to_double(in[0]);
    const cv::Mat second = to_double(in[1]);
    result = stored(cv::max(first, 16777217.0));
    cv::Mat(stored(cv::abs(first - second)) ^ stored(second - cv::Scalar::all(77))).copyTo(result, first < second);
  });
  sample.add({"integer chain",
              chain,
              {picture({263, 19}, format), picture({263, 19}, format, Content::noise, 1)},
              reference,
              identical(),
              sample.place()});
}

CONFORMANCE("Channels are taken apart, thresholded and merged", "[arithmetic]", 2) {
  const Depth depth = sample.each_of({Depth::u8, Depth::f32, Depth::u16});
  const double level = full_scale(depth) * 0.3;
  const Filter chain("chain", 1, [=](const std::vector<Node>& in) {
    const Node cut = in[0] | Threshold({.level = level, .mode = Threshold::Mode::to_zero, .keep_alpha = true});
    return Merge({2})(cut | Channels({{3, 0}}), split_channels(in[0])[1] | Threshold());
  });
  const auto reference = by_opencv([=](const Mats& in, cv::Mat& result) {
    Mats planes;
    cv::split(in[0], planes);
    cv::threshold(planes[0], planes[0], level, 0, cv::THRESH_TOZERO);
    cv::threshold(planes[1], planes[1], full_scale(depth) / 2, full_scale(depth), cv::THRESH_BINARY);
    cv::merge(Mats{planes[3], planes[0], planes[1]}, result);
  });
  sample.add({"channels", chain, {picture({263, 19}, make_format(depth, 4))}, reference, identical(), sample.place()});
}

CONFORMANCE("PyrDown and PyrUp are identical to OpenCV's", "[pyramid]", 8) {
  const bool down = sample.each_of({true, false});
  const Format format = sample.format({Depth::u8, Depth::u16, Depth::s16, Depth::f32});
  const Place place = sample.place();
  for (const Size size : awkward_sizes(format)) {
    // OpenCV's last column is wrong for several channels where a result is larger than twice its source.
    const int more = down || channels_of(format) == 1 ? 1 : 0;
    const Size usual = down ? Size{(size.width + 1) / 2, (size.height + 1) / 2} : Size{2 * size.width, 2 * size.height};
    const Size larger =
        down ? Size{size.width / 2 + 1, size.height / 2 + 1} : Size{usual.width + more, usual.height + 1};
    for (const Size to : {Size{}, larger, Size{usual.width - 1, usual.height - 1}}) {
      if (to != Size{} && std::min(size.width, size.height) < 8) continue;
      const auto reference = by_opencv([=](const Mats& in, cv::Mat& result) {
        if (down) return cv::pyrDown(in[0], result, {to.width, to.height});
        // Where the height is odd and smaller, OpenCV 4.6 writes the row that is left out over the last.
        cv::pyrUp(in[0], result, to.height > usual.height ? cv::Size(to.width, to.height) : cv::Size());
        if (to != Size{}) result = result({0, 0, to.width, to.height});
      });
      sample.add({fmt::format("pyr_{} to {}", down ? "down" : "up", to_string(to)),
                  down ? Filter(PyrDown({to})) : PyrUp({to}),
                  {picture(size, format)},
                  reference,
                  {.levels = 0},
                  place});
    }
  }
}

CONFORMANCE("NlMeans is identical to cv::fastNlMeansDenoising", "[denoise]", 4) {
  const Format format = sample.format({Depth::u8});
  const auto [patch, search] = sample.one_of<std::pair<int, int>>({{3, 5}, {7, 21}, {1, 3}});
  const Place place = sample.place();
  for (const auto& [size, strength] : {std::pair{Size{171, 19}, 25.0F}, {{13, 9}, 0.0F}, {{3, 1}, 300.0F}}) {
    const auto reference =
        by_opencv([strength = strength, patch = patch, search = search](const Mats& in, cv::Mat& result) {
          cv::fastNlMeansDenoising(in[0], result, strength, patch, search);
        });
    sample.add({.name = fmt::format("nl_means {} {} in {}", strength, patch, search),
                .filter = NlMeans({.strength = strength, .patch = patch, .search = search}),
                .inputs = {picture(size, format, Content::blocks)},
                .reference = reference,
                .tolerance = identical(),
                .place = place,
                .window = {patch * search, patch * search}});
  }
}

TEST_CASE("Text names a custom stage's further images, or is refused", "[custom]") {
  const std::string stage =
      R"(custom source="Pixel stage(int x, int y, Pixel a, Image b) { return a - at(b, x, y); }")";
  CHECK_REFUSED(parse_pipeline(stage), "takes 2 images, so name a file for input2");
  CHECK_REFUSED(parse_pipeline(stage + " input2=a.png input3=b.png"), "input3 is given");
  const cv::Mat image = picture({21, 9}, Format::u8x4);
  cv::Mat file(30, 40, CV_8UC4);  // What the tests' reader gives.
  for (int i = 0; i < 30 * 40 * 4; ++i) file.data[i] = i * 37 % 251;
  for (const Device& device : devices()) {
    CHECK_SAME(filtered(parse_pipeline(stage + " input2=a.png"), {image}, device), image - file({0, 0, 21, 9}));
  }
}

TEST_CASE("Resize keeps the shape for a width or a height alone", "[resize]") {
  const auto size_after = [](const char* text) {
    return compile(parse_pipeline(text), Format::u8x3, devices().front()).output_size({400, 301});
  };
  CHECK(size_after("resize width=200") == Size{200, 151});
  CHECK(size_after("resize height=602") == Size{800, 602});
  CHECK(size_after("resize width=7 height=9") == Size{7, 9});
  CHECK_REFUSED(parse_pipeline("resize width=7 scale=2"), "exactly one");
  CHECK_REFUSED(parse_pipeline("resize height=-1"), "height must be positive");
}

}  // namespace
}  // namespace texflow::test::operators
