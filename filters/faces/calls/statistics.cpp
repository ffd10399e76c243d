// OpenCV's functions that measure an image, and those that act on what they measure.
#include <texflow/arithmetic.hpp>
#include <texflow/contrast.hpp>
#include <texflow/statistics.hpp>

#include "filters/faces/calls/arguments.hpp"
#include "filters/families/statistics/integral.hpp"

namespace texflow::calls {
namespace {

enum NormCode : int {
  norm_inf = 1,
  norm_l1 = 2,
  norm_l2 = 4,
  norm_l2_squared = 5,
  norm_relative = 8,
  norm_min_max = 32
};

template <class Statistic>
Call measuring() {
  return {[](const Given& given) { return given | Statistic({.masked = given.inputs.size() > 1}); }, {}, cv_32f};
}

Norm::Kind norm_kind(int code) {
  switch (code) {
    case norm_inf: return Norm::Kind::infinity;
    case norm_l1: return Norm::Kind::l1;
    case norm_l2: return Norm::Kind::l2;
    case norm_l2_squared: return Norm::Kind::l2_squared;
    default:
      fail(ErrorKind::unsupported, "the norm {} is not supported; use NORM_INF, NORM_L1, NORM_L2 or NORM_L2SQR", code);
  }
}

/// Only unsigned samples hold their own differences.
Node distance_between(const Node& first, const Node& second) {
  const Depth depth = depth_of(first.format());
  require(first.format() == second.format(), "its images must have one type");
  if (depth != Depth::s16 && depth != Depth::f16) return AbsDiff()(first, second);
  const Convert widen({.to = Depth::f32});
  return AbsDiff()(first | widen, second | widen);
}

/// Channels are counted through all the images.
Node channel_among(std::span<const Node> images, int channel) {
  for (int rest = channel; const Node& image : images) {
    if (rest >= 0 && rest < channels_of(image.format())) return image | Channels({{rest}});
    rest -= channels_of(image.format());
  }
  fail(ErrorKind::invalid_argument, "the images have no channel {}", channel);
}

void require_one_channel(const Given& given) {
  require(channels_of(given.format()) == 1, "it takes one channel, not {}", channels_of(given.format()));
}

}  // namespace

Call sum() { return measuring<Sum>(); }
Call mean() { return measuring<Mean>(); }
Call meanStdDev() { return measuring<MeanStdDev>(); }

Call minMaxLoc(bool locates) {
  return {[=](const Given& given) {
            if (locates) require_one_channel(given);
            return measuring<MinMax>().build(given);
          },
          {},
          cv_32f};
}

Call countNonZero() {
  return {[](const Given& given) {
            require_one_channel(given);
            return given | CountNonZero();
          },
          {},
          cv_32f};
}

Call norm(int norm_type, bool of_difference, bool masked) {
  const Norm measure({norm_kind(of_difference ? norm_type & ~norm_relative : norm_type), masked});
  const auto build = [=](const Given& given) {
    if (!of_difference) return given | measure;
    std::vector<Node> rest(given.inputs.begin() + 1, given.inputs.end());
    const Node of_second = measure(rest);
    rest.front() = distance_between(given.inputs[0], given.inputs[1]);
    return (norm_type & norm_relative) != 0 ? std::vector{measure(rest), of_second} : std::vector{measure(rest)};
  };
  return {build, {}, cv_32f};
}

Call calcHist(const Matrix& axes, bool masked) {
  require(axes.rows >= 1 && axes.rows <= 4, "it takes 1 to 4 dimensions, not {}", axes.rows);
  const auto build = [=](const Given& given) {
    const auto images = std::span(given.inputs).first(given.inputs.size() - (masked ? 1 : 0));
    Histogram::Options options{.masked = masked};
    std::vector<Node> picked;
    for (const std::vector<double>& axis : rows_of(axes)) {
      picked.push_back(channel_among(images, static_cast<int>(axis[0])));
      options.axes.push_back({static_cast<int>(axis[1]), axis[2], axis[3]});
    }
    std::vector inputs{axes.rows == 1 ? picked.front() : Merge({axes.rows})(picked)};
    if (masked) inputs.push_back(given.inputs.back());
    return std::vector{Histogram(options)(inputs)};
  };
  return {build, {}, cv_32s};
}

Call integral(int sdepth, int sqdepth, bool squares, ArrayType source) {
  Call call;
  call.results = {{sdepth > 0 ? sdepth : source.depth == cv_8u ? cv_32s : cv_64f, source.channels}};
  if (squares) call.results.push_back({sqdepth > 0 ? sqdepth : cv_64f, source.channels});
  call.build = [types = call.results](const Given& given) {
    std::vector<Node> sums;
    for (const ArrayType type : types) {
      const bool of_squares = !sums.empty();
      sums.push_back(type.depth == cv_64f ? statistics::integral_in_doubles(given.inputs[0], of_squares)
                                          : given.inputs[0] | Integral({depth_for(type.depth), of_squares}));
    }
    return sums;
  };
  return call;
}

Call equalizeHist() {
  return {[](const Given& given) {
    require_one_channel(given);
    return given | Equalize();
  }};
}

Call CLAHE(const Varying& clip_limit, Size tiles) {
  return {[=](const Given& given) {
            require_one_channel(given);
            return given | Clahe({given.number(0), tiles});
          },
          {{std::max(clip_limit.values.at(0), 0.0)}}};
}

Call normalize(const Varying& alpha, const Varying& beta, int norm_type, int dtype) {
  using enum Stretch::By;
  require(norm_type == norm_min_max || norm_type == norm_l1 || norm_type == norm_l2 || norm_type == norm_inf,
          "the norm must be NORM_MINMAX, NORM_INF, NORM_L1 or NORM_L2, not {}", norm_type);
  const Stretch::By by = norm_type == norm_min_max ? range
                         : norm_type == norm_l1    ? l1
                         : norm_type == norm_l2    ? l2
                                                   : infinity;
  const auto [low, high] = std::minmax(alpha.values.at(0), beta.values.at(0));
  return {[=](const Given& given) {
            return given | Stretch({by, given.number(0), given.number(1), depth_for(dtype), given.inputs.size() > 1});
          },
          {{low}, {by == range ? high : alpha.values[0]}},
          dtype};
}

}  // namespace texflow::calls
