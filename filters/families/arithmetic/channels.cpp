// Filters that choose among samples and change none.
#include <texflow/arithmetic.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/families/arithmetic/embedded.hpp"
#include "runtime/core/errors.hpp"

namespace texflow {
namespace {

Node add_selection(const Numbers& otherwise, const std::vector<Node>& inputs) {
  const Format mask = inputs[0].format();
  const Format format = inputs[1].format();
  require(inputs.back().format() == format, "select: its images must have one format, not {} and {}", to_string(format),
          to_string(inputs.back().format()));
  require(channels_of(mask) == 1 || channels_of(mask) == channels_of(format),
          "select: the mask must have one channel or those of {}, but is {}", to_string(format), to_string(mask));
  const auto count = std::ssize(otherwise.initial());
  require(count <= 1 || count == channels_of(format), "select: otherwise has {} numbers, but the image is {}", count,
          to_string(format));
  kernel::Code code{
      .source = embedded::select, .defines = {{"CONSTANTS", static_cast<int>(count)}}, .ports = {{"mask"}}};
  if (count > 0) {
    code.arguments = [otherwise](kernel::Arguments& arguments) { arguments.pass("otherwise", otherwise); };
  }
  return common::add_pixel_stage("select", inputs, format, code, true);
}

Filter select_filter(const Select::Options& options) {
  common::check_finite("select", "otherwise", options.otherwise.initial());
  return {"select", options.otherwise.initial().empty() ? 3 : 2,
          [options](const std::vector<Node>& inputs) { return add_selection(options.otherwise, inputs); }};
}

Filter channels_filter(const std::vector<int>& pick) {
  require(!pick.empty() && pick.size() <= 4, "channels: pick takes one to four channels, not {}", pick.size());
  return {"channels", 1, [pick](const std::vector<Node>& inputs) {
            const Format format = inputs.front().format();
            kernel::Code code{.source = embedded::pick_channels};
            for (std::size_t c = 0; c < 4; ++c) {
              const int from = pick[c % pick.size()];
              require(from >= 0 && from < channels_of(format), "channels: {} has no channel {}; the first is 0",
                      to_string(format), from);
              code.defines.emplace_back(fmt::format("FROM_{}", c), from);
            }
            const Format result = make_format(depth_of(format), static_cast<int>(pick.size()));
            return common::add_pixel_stage("channels", inputs, result, code, true);
          }};
}

Node add_merge(std::vector<Node> inputs) {
  const Format first = inputs.front().format();
  int channels = 0;
  for (const Node& input : inputs) {
    require(depth_of(input.format()) == depth_of(first), "merge: its images must have one depth, not {} and {}",
            to_string(first), to_string(input.format()));
    channels += channels_of(input.format());
  }
  require(channels <= 4, "merge: a pixel has 1 to 4 channels, not {}", channels);
  inputs.resize(4, inputs.back());  // The compiler drops the reads of those that the result has no room for.
  return common::add_pixel_stage(
      "merge", inputs, make_format(depth_of(first), channels),
      {.source = embedded::merge_channels, .ports = {{"first"}, {"second"}, {"third"}, {"fourth"}}}, true);
}

Filter merge_filter(int images) {
  require(images >= 1 && images <= 4, "merge: it takes one to four images, not {}", images);
  return {"merge", images, add_merge};
}

}  // namespace

Select::Select(const Options& options) : Filter(select_filter(options)) {}
Channels::Channels(const Options& options) : Filter(channels_filter(options.pick)) {}
Merge::Merge(const Options& options) : Filter(merge_filter(options.images)) {}

std::vector<Node> split_channels(const Node& image) {
  std::vector<Node> planes;
  for (int c = 0; c < channels_of(image.format()); ++c) planes.push_back(image | Channels({.pick = {c}}));
  return planes;
}

}  // namespace texflow
