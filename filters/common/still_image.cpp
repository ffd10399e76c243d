#include "filters/common/still_image.hpp"

#include <cstring>
#include <mutex>
#include <texflow/image_reader.hpp>

#include "filters/common/embedded.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace {

std::mutex image_reader_mutex;

ImageReader& image_reader() {
  static ImageReader reader;
  return reader;
}

Image read_named_image(std::string_view stage, const std::filesystem::path& file) {
  std::unique_lock lock(image_reader_mutex);
  const ImageReader reader = image_reader();
  lock.unlock();
  if (!reader) {
    fail(ErrorKind::unsupported, "{}: the program must call texflow::set_image_reader before {} can be read", stage,
         file.string());
  }
  return reader(file);
}

class StillStage final : public kernel::Stage {
 public:
  explicit StillStage(common::StillImage image) : Stage("file", Kind::map), image_(std::move(image)) {}
  [[nodiscard]] Format output_format(std::span<const Format> /*inputs*/) const override { return image_.format(); }
  [[nodiscard]] Size output_size(std::span<const kernel::Operand> /*inputs*/,
                                 const kernel::OptionReader& /*options*/) const override {
    return image_.size();
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    kernel::Code code{.source = embedded::still_image};
    image_.lend_to(code);
    return code;
  }

 private:
  common::StillImage image_;
};

}  // namespace

void set_image_reader(ImageReader reader) {
  const std::lock_guard lock(image_reader_mutex);
  image_reader() = std::move(reader);
}

namespace common {

StillImage::StillImage(std::string_view stage, const Image& image) : size_(image.size()), format_(image.format()) {
  require(!image.empty(), "{}: the image is empty", stage);
  check_table_bytes(image.byte_count(), stage);
  std::vector<std::uint32_t> words(divide_up<std::size_t>(image.byte_count(), 4));
  std::memcpy(words.data(), image.data(), image.byte_count());
  words_ = std::make_shared<const std::vector<std::uint32_t>>(std::move(words));
}

StillImage::StillImage(std::string_view stage, const std::filesystem::path& file)
    : StillImage(stage, read_named_image(stage, file)) {}

void StillImage::lend_to(kernel::Code& code) const {
  code.uses.push_back(embedded::still_pixel);
  code.defines.insert(code.defines.end(),
                      {{"STILL_DEPTH", static_cast<int>(depth_of(format_))}, {"STILL_CHANNELS", channels_of(format_)}});
  code.arguments = [own = std::move(code.arguments), size = size_, words = words_](kernel::Arguments& arguments) {
    if (own) own(arguments);
    arguments.set_int("still_width", size.width);
    arguments.set_int("still_height", size.height);
    arguments.set_table("still", *words);
  };
}

Node StillImage::node(const Node& beside) const {
  return graph::add_stage(std::make_shared<StillStage>(*this), {beside});
}

}  // namespace common
}  // namespace texflow
