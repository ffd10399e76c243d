#include <texflow/box.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

void declare_box(std::vector<StageDeclaration>& stages) {
  using Options = Box::Options;
  Declare<Box>(stages, "box", Role::spatial, "Averages a rectangle around each pixel.")
      .example("box size=9")
      .keeps_flat_if([](const Options& options) { return options.normalize; })
      .averages([](const Options& options) { return options.normalize; })
      .channels_apart()
      .reference("cv::boxFilter, within 1 level. A NaN spoils only the windows that hold it.")
      .key("size", &Options::size, "The window, up to 4095 a side.")
      .key("normalize", &Options::normalize, "Gives the mean, not the sum.")
      .key("anchor", &Options::anchor, "The window's place over the output pixel. Default: its centre.")
      .border()
      .key("to", &Options::to, "The result's depth. Default: the input's.");
}

}  // namespace texflow::text
