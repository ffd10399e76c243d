// The public Views, Tensor and Batch.
#include <algorithm>

#include "runtime/core/internals.hpp"
#include "runtime/execution/items.hpp"

namespace texflow {

Views::Views(std::span<const View> views) {
  if (views.size() > std::size(few_)) {
    many_.assign(views.begin(), views.end());
  } else {
    std::ranges::copy(views, few_);
    few_count_ = views.size();
  }
}

std::span<const View> Views::span() const { return many_.empty() ? std::span(few_, few_count_) : std::span(many_); }

Tensor::Tensor(const View& first, int count, std::size_t stride) : first_(first), count_(count), stride_(stride) {
  require(!is_tiled(first.memory()), "tensor: it must lie in linear memory, not in an array or image");
  require(count >= 0, "tensor: the count must not be negative, but is {}", count);
  if (stride == 0) {
    stride_ = std::max(first.pitch() * first.size().height, first.plane_pitch() * channels_of(first.format()));
  }
  require(stride_ <= std::size_t{PTRDIFF_MAX} / std::max(count, 1),
          "tensor: the stride is negative or beyond any memory");
  require(stride_ % sample_bytes(depth_of(first.format())) == 0,
          "tensor: a stride of {} bytes is not whole samples of {}", stride_, first.format());
}

Tensor Tensor::nhwc(const View& first, int count, std::size_t stride) {
  require(first.plane_pitch() == 0, "tensor: its first image is planar, so it is nchw");
  return {first, count, stride};
}

Tensor Tensor::nchw(const View& first, int count, std::size_t stride) {
  return {first.plane_pitch() != 0 || channels_of(first.format()) == 1 ? first : first.planar(), count, stride};
}

View Tensor::operator[](int index) const {
  require(index >= 0 && index < count_, "tensor: it has {} images, so none has the index {}", count_, index);
  return Internals::advanced(first_, stride_ * index);
}

Batch::Items& Batch::Items::set(const Parameter& parameter, std::span<const double> values) {
  require(first_ + count_ <= state_->count(), "batch: these items were cleared");
  for (int item = first_; item < first_ + count_; ++item) state_->set(item, parameter, values);
  return *this;
}

Batch::Batch() : state_(std::make_unique<execution::BatchState>()) {}
Batch::Batch(Batch&&) noexcept = default;
Batch& Batch::operator=(Batch&&) noexcept = default;
Batch::~Batch() = default;

Batch::Items Batch::add_item(std::span<const View> inputs, std::span<const View> outputs) {
  return {state_.get(), state_->add(inputs, outputs), 1};
}

Batch::Items Batch::add(const Tensor& inputs, const Tensor& outputs) {
  require(inputs.count() == outputs.count(), "batch: the input tensor has {} images, but the output has {}",
          inputs.count(), outputs.count());
  const int first = size();
  for (int index = 0; index < inputs.count(); ++index) add(inputs[index], outputs[index]);
  return {state_.get(), first, inputs.count()};
}

Batch::Items Batch::add(const View& input, const Tensor& outputs) {
  const int first = size();
  for (int index = 0; index < outputs.count(); ++index) add(input, outputs[index]);
  return {state_.get(), first, outputs.count()};
}

Batch::Items Batch::operator[](int index) {
  require(index >= 0 && index < size(), "batch: it has {} items, so none has the index {}", size(), index);
  return {state_.get(), index, 1};
}

void Batch::set(const Parameter& parameter, const View& rows) { state_->set(parameter, rows); }
int Batch::size() const { return state_->count(); }
void Batch::clear() { state_->clear(); }

}  // namespace texflow
