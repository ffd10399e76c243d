// An image that belongs to a filter, such as a logo. It reaches the device as a table.
#pragma once

#include <filesystem>
#include <texflow/graph.hpp>

#include "runtime/kernel/stage.hpp"

namespace texflow::common {

class StillImage {
 public:
  /// Copies the pixels. `stage` begins any error.
  StillImage(std::string_view stage, const Image& image);
  /// By the reader that `set_image_reader` gave.
  StillImage(std::string_view stage, const std::filesystem::path& file);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Format format() const { return format_; }

  /// Gives the code `$still` for `still_pixel`, with `$still_width`, `$still_height`, STILL_DEPTH and STILL_CHANNELS.
  void lend_to(kernel::Code& code) const;
  /// The image as a node in the graph of `beside`.
  [[nodiscard]] Node node(const Node& beside) const;

 private:
  Size size_;
  Format format_;
  std::shared_ptr<const std::vector<std::uint32_t>> words_;
};

}  // namespace texflow::common
