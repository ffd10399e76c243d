#include <texflow/edges.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {
namespace {

template <class Derivative, class Options = typename Derivative::Options>
void declare_derivative_keys(Declare<Derivative>& stage) {
  stage.keeps_flat_if([](const Options& /*options*/) { return false; })
      .channels_apart()
      .key("scale", &Options::scale, "Multiplies the result.")
      .key("delta", &Options::delta, "Added to the result.", Units::pixel)
      .border()
      .key("to", &Options::to,
           "The result's depth. Default: s16 for u8, the same for floats, otherwise f32. Give u8 for a picture.");
}

}  // namespace

void declare_edges(std::vector<StageDeclaration>& stages) {
  const std::string nan_rule = " A NaN spoils the windows that hold it.";
  declare_derivative_keys(
      Declare<Sobel>(stages, "sobel", Role::spatial, "Takes a smoothed derivative.")
          .example("sobel dx=1 scale=0.5 delta=128 to=u8")
          .reference("cv::Sobel, within 1 level." + nan_rule)
          .key("dx", &Sobel::Options::dx, "The order of the derivative along a row.")
          .key("dy", &Sobel::Options::dy, "The order down a column. One of the two must be above 0.")
          .key("size", &Sobel::Options::size, "Odd, up to 31. 1 does not smooth."));
  declare_derivative_keys(
      Declare<Scharr>(stages, "scharr", Role::spatial, "Takes a first derivative that is true to direction.")
          .example("scharr dy=1 scale=0.125 delta=128 to=u8")
          .reference("cv::Scharr, within 1 level." + nan_rule)
          .key("dx", &Scharr::Options::dx, "1 for the derivative along a row.")
          .key("dy", &Scharr::Options::dy, "1 for the derivative down a column. Give dx or dy."));
  declare_derivative_keys(Declare<Laplacian>(stages, "laplacian", Role::spatial, "Adds the two second derivatives.")
                              .example("laplacian size=3 delta=128 to=u8")
                              .reference("cv::Laplacian, within 1 level." + nan_rule)
                              .key("size", &Laplacian::Options::size, "Odd, up to 31. 1 takes the four neighbours."));
  Declare<Unsharp>(stages, "unsharp", Role::spatial, "Sharpens by adding the difference from a Gaussian blur.")
      .channels_apart()
      .example("unsharp sigma=2 amount=1.5 threshold=2")
      .reference("cv::GaussianBlur and cv::addWeighted, within 1 level." + nan_rule)
      .key("sigma", &Unsharp::Options::sigma, "Of the blur, in pixels.")
      .key("amount", &Unsharp::Options::amount, "How much of the difference is added.")
      .key("threshold", &Unsharp::Options::threshold, "A sample that differs by less stays as it is.", Units::pixel)
      .border();
}

}  // namespace texflow::text
