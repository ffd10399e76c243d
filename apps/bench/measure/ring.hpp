#pragma once

#include "apps/bench/cells/cell.hpp"

namespace texflow::bench {

/// How many sets of buffers of this many bytes a contender takes in turn, so that none is still in the device's caches
/// when it comes round again.
int sets_beyond_caches(const Device& device, std::size_t bytes);

/// Sets of a cell's images on a device. Every set holds the same input pixels.
class Ring {
 public:
  struct Layout {
    Storage input_storage = Storage::buffer;
    Size output_size;
    Format output_format = Format::u8x1;
    int sets = 1;
  };
  Ring(Device device, const Cell& cell, const std::vector<cv::Mat>& inputs, const Layout& layout);

  [[nodiscard]] int sets() const { return static_cast<int>(outputs_.size()); }
  [[nodiscard]] const std::vector<View>& inputs(int set) const { return inputs_[set]; }
  [[nodiscard]] const View& output(int set) const { return outputs_[set]; }

  /// Spoils the first set's output, so that one contender's result cannot pass as another's.
  void spoil_result();
  /// Downloads the first set's output, interleaved.
  cv::Mat result();

 private:
  View allocate(Size size, Format format, Storage storage, bool unaligned);

  Device device_;
  bool planar_;
  std::vector<DeviceImage> memory_;
  std::vector<std::vector<View>> inputs_;
  std::vector<View> outputs_;
  std::optional<View> first_output_;  // As it lies in memory: planes are stacked into one tall image.
  cv::Mat staging_;
};

}  // namespace texflow::bench
