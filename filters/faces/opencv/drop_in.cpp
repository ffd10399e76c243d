#include "filters/faces/opencv/drop_in.hpp"

#include "filters/faces/opencv/cache.hpp"

namespace texflow::ocv {

DropIn& DropIn::bordered(int border_mode, cv::Size size) {
  const cv::_InputArray& source = inputs_.front();
  const cv::_OutputArray& output = outputs_.front();
  draws_over_ = border_mode == cv::BORDER_TRANSPARENT && !output.empty() && output.type() == source.type() &&
                output.size() == (size.empty() ? source.size() : size);
  return *this;
}

void DropIn::run_translated(calls::Call call) {
  if (draws_over_) {
    call.draws_over = true;
    call.key += " over";
    inputs_.push_back(outputs_.front());
  }
  if (!mask_.empty()) {
    const cv::_InputArray source = inputs_.front();
    const cv::_OutputArray& output = outputs_.front();
    const bool stays = !output.empty() && output.size() == source.size() &&
                       output.type() == CV_MAKETYPE(call.depth < 0 ? source.depth() : call.depth, source.channels());
    call.masking = stays ? calls::Masking::keeps : calls::Masking::zeroes;
    inputs_.push_back(mask_);
    if (stays) inputs_.push_back(output);
  }
  run_call(call, {inputs_, outputs_, call.reach, call.includes_reach});
}

BinaryDropIn::BinaryDropIn(std::string_view name, cv::InputArray first, cv::InputArray second, cv::OutputArray output,
                           cv::InputArray mask)
    : scalar_first_(is_scalar(first, second) && !is_scalar(second, first)),
      other_{scalar_first_ ? first : second, scalar_first_ ? second : first},
      images_(name, is_scalar(other_.array, other_.image) ? std::vector{other_.image} : std::vector{first, second},
              output) {
  images_.masked(mask);
}

}  // namespace texflow::ocv
