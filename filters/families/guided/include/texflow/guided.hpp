#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// `cv::ximgproc::guidedFilter` with the image as its own guide. Of two or four channels the last, being alpha, is
/// filtered but does not guide. A NaN spoils the pixels within twice the radius.
class TEXFLOW_API Guided : public Filter {
 public:
  struct Options {
    int radius = 4;  ///< Of the square window, in pixels.
    /// Detail whose variance is well below it is smoothed. In the guide's units squared; it must be given, above 0.
    Number eps{};
    Border border = Border::reflect;  ///< Any but `constant`.
    std::optional<Depth> to{};        ///< The result's depth. Default: the image's.
  };
  explicit Guided(const Options& options);
};

/// The same with a guide of its own. It takes the image, then a grey or colour guide of the same size.
class TEXFLOW_API JointGuided : public Filter {
 public:
  using Options = Guided::Options;
  explicit JointGuided(const Options& options);
};

}  // namespace texflow
