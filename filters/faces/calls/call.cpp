#include "filters/faces/calls/call.hpp"

#include <algorithm>
#include <cfloat>
#include <texflow/pointwise.hpp>

#include "filters/faces/calls/doubles.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::calls {
namespace {

constexpr int no_code = -1;
/// In the order of `Depth`.
constexpr std::array<int, 7> depth_codes{cv_8u, cv_16u, cv_16s, cv_16f, cv_32f, no_code, cv_32s};

[[noreturn]] void refuse_type(ArrayType type, std::string_view remedy) {
  constexpr std::array names{"8U", "8S", "16U", "16S", "32S", "32F", "64F", "16F"};
  const bool known = type.depth >= cv_8u && type.depth <= cv_16f;
  fail(ErrorKind::unsupported, "{}C{} is not supported{}",
       known ? fmt::format("CV_{}", names[type.depth]) : fmt::format("depth {} ", type.depth), type.channels, remedy);
}

/// A parameter is finite. What no float holds stands for infinity all the same.
std::vector<double> finite(std::vector<double> values) {
  for (double& value : values) value = std::clamp(value, -DBL_MAX, DBL_MAX);
  return values;
}

}  // namespace

Format format_of(ArrayType type) {
  const auto* depth = std::ranges::find(depth_codes, type.depth);
  if (type.depth < 0 || depth == depth_codes.end() || type.channels > 4) {
    refuse_type(type, "; use 1 to 4 channels of CV_8U, CV_16U, CV_16S, CV_32S, CV_16F or CV_32F");
  }
  return make_format(static_cast<Depth>(depth - depth_codes.begin()), type.channels);
}

ArrayType type_of(Format format) {
  const int code = depth_codes.at(static_cast<std::size_t>(depth_of(format)));
  if (code == no_code) fail(ErrorKind::unsupported, "OpenCV's arrays cannot hold {}", to_string(format));
  return {code, channels_of(format)};
}

Carrier carrier_of(ArrayType type) {
  return type.depth == cv_64f && type.channels <= 4 ? Carrier{Format::s32x2, type.channels} : Carrier{format_of(type)};
}

CompiledCall::CompiledCall(const Call& call, const std::vector<ArrayType>& inputs, const Device& device)
    : pipeline(compiled(call, inputs, device)) {}

CompiledCall::CompiledCall(Pipeline plain) : pipeline(std::move(plain)) {
  for (const Format format : pipeline.output_formats()) outputs.push_back(type_of(format));
}

Pipeline CompiledCall::compiled(const Call& call, const std::vector<ArrayType>& inputs, const Device& device) {
  Graph graph;
  for (const std::vector<double>& numbers : call.values) {
    const Range range = values.size() < call.ranges.size() ? call.ranges[values.size()] : Range();
    values.push_back(numbers.empty() ? std::nullopt
                                     : std::optional(graph.parameter("of the call", finite(numbers), range)));
  }
  Given given{{}, values};
  for (const ArrayType type : inputs) {
    const Node input = graph.input(carrier_of(type).format);
    if (type.depth == cv_64f && call.keeps_bits) refuse_type(type, " here, since it would be rounded to CV_32F");
    given.inputs.push_back(type.depth == cv_64f ? from_doubles(input, type.channels) : input);
  }
  if (call.draws_over) {
    given.earlier = given.inputs.back();
    given.inputs.pop_back();
  }
  const auto first_for_mask = given.inputs.end() - static_cast<int>(call.masking);
  const std::vector<Node> for_mask(first_for_mask, given.inputs.end());
  given.inputs.erase(first_for_mask, given.inputs.end());

  if (!call.results.empty()) {
    outputs = call.results;
    for (const Node& result : call.build(given)) graph.output(result);
    return graph.compile(device);
  }
  const int depth = call.depth < 0 ? inputs.front().depth : call.depth;
  for (Node result : call.build(given)) {
    if (depth == cv_32s) result = result | Convert({.to = Depth::s32});
    outputs.push_back({depth == cv_64f ? cv_64f : type_of(result.format()).depth, channels_of(result.format())});
    if (call.masking != Masking::none) {
      if (depth == cv_64f) refuse_type(outputs.back(), " with a mask");
      result = call.masking == Masking::zeroes ? Select({.otherwise = 0})(for_mask[0], result)
                                               : Select()({for_mask[0], result, for_mask[1]});
    }
    graph.output(depth == cv_64f ? to_doubles(result) : result);
  }
  return graph.compile(device);
}

void CompiledCall::set_values(Runner& runner, const Call& call) const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i]) runner.set(*values[i], finite(call.values.at(i)));
  }
}

}  // namespace texflow::calls
