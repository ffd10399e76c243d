// Crop, Pad and Letterbox: the result is a window on the input.
#include <texflow/geometry.hpp>

#include "filters/common/options.hpp"
#include "filters/families/geometry/embedded.hpp"
#include "filters/families/resize/geometry.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow {
namespace {

/// Where `inner` starts within `outer`. Throws unless all of it lies there.
Point place_within(std::string_view stage, Size inner, Size outer, std::optional<Point> at) {
  const Point corner = at.value_or(Point{(outer.width - inner.width) / 2, (outer.height - inner.height) / 2});
  if (corner.x < 0 || corner.y < 0 || corner.x > outer.width - inner.width || corner.y > outer.height - inner.height) {
    fail(ErrorKind::invalid_argument, "{}: {}{} does not lie within {}", stage, inner,
         at ? fmt::format(" at {},{}", at->x, at->y) : "", outer);
  }
  return corner;
}

void check_window(std::string_view stage, Size size, std::optional<Point> at) {
  check_size(size, stage);
  if (at) require(at->x >= 0 && at->y >= 0, "{}: at must not be negative, but is {},{}", stage, at->x, at->y);
}

kernel::Code window_code(bool pads, bool from_device, kernel::Port port,
                         std::function<void(kernel::Arguments&)> arguments) {
  return {.source = embedded::shifted_window,
          .defines = {{"PADS", pads}, {"FROM_DEVICE", from_device}},
          .ports = {std::move(port)},
          .arguments = std::move(arguments)};
}

void set_corner(kernel::Arguments& arguments, Rect window) {
  arguments.set_int("left", window.x);
  arguments.set_int("top", window.y + arguments.strip().top - arguments.strip().input_top);
}

kernel::Footprint shifted(int by) {
  return {.source = [by](kernel::Rows rows) { return kernel::Rows{rows.top + by, rows.bottom + by}; }};
}

int whole_pixels(double value) {
  require(value == std::floor(value) && std::abs(value) <= limits::side,
          "crop: {} is no whole number of pixels; resize takes any box", value);
  return static_cast<int>(value);
}

class CropStage final : public kernel::Stage {
 public:
  explicit CropStage(const Crop::Options& options) : Stage("crop", Kind::map), options_(options) {
    const std::size_t edges = options.box.initial().size();
    const std::size_t coordinates = options.corner.initial().size();
    require(edges == 0 || edges == 4, "crop: box takes a left, top, right and bottom edge, not {} numbers", edges);
    require(coordinates == 0 || coordinates == 2, "crop: corner takes an x and a y, not {} numbers", coordinates);
    require(coordinates == 0 || !options.at, "crop: give at or corner, not both");
    require(edges == 0 || (options.size == Size{} && coordinates == 0 && !options.at),
            "crop: box goes with no other option");
    if (edges == 0) check_window(name(), options.size, options.at);
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& options) const override {
    const Rect part = window(inputs.front().size, options, false);
    return {part.width, part.height};
  }
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& whole) const override {
    return shifted(window(whole.inputs.front().size, kernel::OptionReader(*whole.parameters), true).y);
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    const bool from_device = situation.on_device(options_.corner);
    return window_code(situation.in_strips, from_device, {}, [this, from_device](kernel::Arguments& arguments) {
      if (from_device) return arguments.pass("corner", options_.corner);
      set_corner(arguments, window(arguments.strip().input, arguments, true));
    });
  }
  [[nodiscard]] MapHelpers map_helpers() const override { return {.place = true, .shift = true}; }

 private:
  [[nodiscard]] Rect window(Size input, const kernel::OptionReader& options, bool with_corner) const {
    Size size = options_.size;
    std::optional<Point> at = options_.at;
    if (const std::vector<double>& box = options.values(options_.box); !box.empty()) {
      at = {whole_pixels(box[0]), whole_pixels(box[1])};
      size = {whole_pixels(box[2]) - at->x, whole_pixels(box[3]) - at->y};
    } else if (with_corner && !options_.corner.initial().empty()) {
      const std::vector<double>& given = options.values(options_.corner);
      at = {whole_pixels(given[0]), whole_pixels(given[1])};
    }
    const Point corner = place_within(name(), size, input, at);
    return {corner.x, corner.y, size.width, size.height};
  }

  Crop::Options options_;
};

class PadStage final : public kernel::Stage {
 public:
  PadStage(std::string stage_name, const Pad::Options& options)
      : Stage(std::move(stage_name), Kind::map), options_(options) {
    common::check_border(name(), options.border, options.border_value);
    if (options.size != Size{}) {
      require(options.margin == Margin{}, "{}: give margin or size, not both", name());
      check_window(name(), options.size, options.at);
      return;
    }
    require(!options.at, "{}: at needs size", name());
    for (const int side : {options.margin.left, options.margin.top, options.margin.right, options.margin.bottom}) {
      require(side >= 0 && side <= limits::side, "{}: margin must be from 0 to {}, not {}", name(), limits::side, side);
    }
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Rect whole = window(inputs.front().size);
    return {whole.width, whole.height};
  }
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& whole) const override {
    const int height = whole.inputs.front().size.height;
    const Rect all = window(whole.inputs.front().size);
    if (all.height == height || options_.border == Border::constant || options_.border == Border::replicate) {
      return shifted(all.y);
    }
    if (options_.border == Border::wrap) return std::nullopt;
    return kernel::Footprint{
        .source = [height, above = -all.y, below = all.y + all.height - height](kernel::Rows rows) {
          return kernel::Rows{std::min(rows.top - above, height - below - 1), std::max(rows.bottom - above, above + 1)};
        }};
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return window_code(
        true, false, {.border = options_.border, .border_value = options_.border_value},
        [this](kernel::Arguments& arguments) { set_corner(arguments, window(arguments.strip().input)); });
  }
  [[nodiscard]] MapHelpers map_helpers() const override { return {.shift = true}; }
  [[nodiscard]] bool takes_s32() const override { return true; }

 private:
  [[nodiscard]] Rect window(Size input) const {
    const auto [left, top, right, bottom] = options_.margin;
    if (options_.size == Size{}) return {-left, -top, left + input.width + right, top + input.height + bottom};
    const Point corner = place_within(name(), input, options_.size, options_.at);
    return {-corner.x, -corner.y, options_.size.width, options_.size.height};
  }

  Pad::Options options_;
};

Filter letterbox_filter(const Letterbox::Options& options) {
  check_size(options.size, "letterbox");
  const Filter both =
      Resize({.fit = options.size, .enlarge = options.enlarge, .method = options.method, .like = options.like}) |
      graph::stage_filter(std::make_shared<PadStage>(
          "letterbox",
          Pad::Options{.size = options.size, .border = options.border, .border_value = options.border_value}));
  return {"letterbox", 1, [both](const std::vector<Node>& inputs) { return both(inputs); }};
}

}  // namespace

Crop::Crop(const Options& options) : Filter(graph::stage_filter(std::make_shared<CropStage>(options))) {}

Pad::Pad(const Options& options) : Filter(graph::stage_filter(std::make_shared<PadStage>("pad", options))) {}

Letterbox::Letterbox(const Options& options)
    : Filter(letterbox_filter(options)), size_(options.size), enlarge_(options.enlarge) {}

Letterbox::Placement Letterbox::placement(Size input) const {
  check_size(input, name());
  const Size size = resize::target_size({.fit = size_, .enlarge = enlarge_}, input, kernel::OptionReader());
  return {.offset = place_within(name(), size, size_, {}),
          .size = size,
          .scale_x = static_cast<double>(size.width) / input.width,
          .scale_y = static_cast<double>(size.height) / input.height};
}

}  // namespace texflow
