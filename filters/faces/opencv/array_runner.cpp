#include "filters/faces/opencv/array_runner.hpp"

#include <algorithm>

#include "filters/faces/opencv/pending.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"

namespace texflow::ocv {

Site Arrays::site() const {
  Site site;
  for (const auto& input : inputs) site.include(input);
  for (const auto& output : outputs) site.include(output);
  return site;
}

ArrayRunner::ArrayRunner(calls::CompiledCall compiled, const Site& site)
    : compiled_(std::move(compiled)),
      site_(site),
      detours_(compiled_.outputs.size()),
      runner_(site.stream() ? compiled_.pipeline.runner(*site.stream()) : compiled_.pipeline.runner()) {}

void ArrayRunner::run(const Arrays& arrays) {
  std::vector<Array> sources;
  std::vector<View> inputs;
  for (const auto& input : arrays.inputs) {
    inputs.push_back(sources.emplace_back(input, cv::ACCESS_READ, inputs.empty() ? arrays.reach : Margin{}).view());
  }
  if (arrays.includes_reach) inputs.front() = Internals::outer(inputs.front());
  const std::vector<Array> results = create_outputs(inputs, arrays.outputs);

  std::vector<View> outputs;
  for (const Array& result : results) {
    const bool in_place = std::ranges::any_of(sources, [&](const Array& source) { return source.may_overlap(result); });
    outputs.push_back(in_place ? detour(outputs.size(), result.view()) : result.view());
  }
  runner_.enqueue(inputs, outputs);
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const View& target = results[index].view();
    if (outputs[index].handle() != target.handle())
      compiled_.pipeline.device().copy(outputs[index], target, runner_.stream());
  }
  finish(sources, results);
}

std::vector<Array> ArrayRunner::create_outputs(const std::vector<View>& inputs,
                                               std::span<const cv::_OutputArray> outputs) {
  require(outputs.size() == compiled_.outputs.size(), "the pipeline has {} outputs, but was given {}",
          compiled_.outputs.size(), outputs.size());
  std::vector<Size> sizes(inputs.size());
  std::ranges::transform(inputs, sizes.begin(), &View::size);
  if (output_sizes_.empty() || sizes != input_sizes_) {
    output_sizes_ = compiled_.pipeline.output_sizes(sizes);
    input_sizes_ = std::move(sizes);
  }
  std::vector<Array> results;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    results.push_back(Array::output(outputs[index], output_sizes_[index], compiled_.outputs[index]));
  }
  return results;
}

// The old image may go at once: OpenCL keeps it for the queued work, and a call on CUDA has waited.
View ArrayRunner::detour(std::size_t output, const View& like) {
  std::optional<DeviceImage>& image = detours_[output];
  if (!image || image->size() != like.size()) image = compiled_.pipeline.device().allocate(like.size(), like.format());
  return image->view();
}

void ArrayRunner::finish(const std::vector<Array>& sources, const std::vector<Array>& results) {
  std::vector<cv::UMat> used;
  for (const auto* arrays : {&sources, &results}) {
    for (const Array& array : *arrays) {
      // A UMat that getUMat made lies in a Mat's memory, which the caller may touch as soon as the call returns.
      if (array.umat().empty() || array.umat().u->tempUMat()) return runner_.wait();
      used.push_back(array.umat());
    }
  }
  hold_until_done(site_.queue(), std::move(used));
}

}  // namespace texflow::ocv
