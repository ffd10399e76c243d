#include "filters/families/video/embedded.hpp"
#include "filters/families/video/frames.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace {

void write_yuv_gains(kernel::Arguments& arguments, const FromNv12::Options& options, Depth depth) {
  const auto [red, blue] = video::luma_shares[static_cast<std::size_t>(options.standard)];
  const double green = 1 - red - blue;
  const double white = full_scale(depth);
  const double step = (white + 1) / 256;  // Deeper codes are the 8-bit ones with bits added below.
  const bool limited = options.range == FromNv12::Range::limited;
  const double chroma_gain = limited ? 2 * white / (224 * step) : 2;
  arguments.set_float("black", limited ? 16 * step : 0);
  arguments.set_float("luma_gain", limited ? white / (219 * step) : 1);
  arguments.set_float("red_v", chroma_gain * (1 - red));
  arguments.set_float("green_u", -chroma_gain * (1 - blue) * blue / green);
  arguments.set_float("green_v", -chroma_gain * (1 - red) * red / green);
  arguments.set_float("blue_u", chroma_gain * (1 - blue));
}

class YuvStage final : public kernel::Stage {
 public:
  YuvStage(std::string stage_name, const FromNv12::Options& options)
      : Stage(std::move(stage_name), Kind::map), options_(options) {
    video::check_matrix(name(), options.standard, options.range, options.like);
    require(options.to >= Color::Order::rgb && options.to <= Color::Order::bgra,
            "{}: to must be rgb, rgba, bgr or bgra", name());
  }

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    const Format luma = inputs.front();
    require(luma == Format::u8x1 || luma == Format::u16x1, "{}: the luma plane must be u8x1 or u16x1, not {}", name(),
            to_string(luma));
    const Format wanted = make_format(depth_of(luma), inputs.size() == 2 ? 2 : 1);
    for (const Format chroma : inputs.subspan(1)) {
      require(chroma == wanted, "{}: a chroma plane must be {}, not {}", name(), to_string(wanted), to_string(chroma));
    }
    return make_format(depth_of(luma), options_.to == Color::Order::rgba || options_.to == Color::Order::bgra ? 4 : 3);
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Size size = inputs.front().size;
    const Size half{divide_up(size.width, 2), divide_up(size.height, 2)};
    for (const kernel::Operand& chroma : inputs.subspan(1)) {
      require(chroma.size == half, "{}: a chroma plane of a {} frame must be {}, not {}", name(), size, half,
              chroma.size);
    }
    return size;
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    kernel::Code code{
        .source = embedded::yuv,
        .defines = {{"THREE_PLANES", situation.inputs.size() == 3},
                    {"BLUE_FIRST", options_.to >= Color::Order::bgr},
                    {"V_FIRST", options_.v_first},
                    {"FIXED", options_.like == FromNv12::Like::opencv && situation.output.depth() == Depth::u8}},
        .ports = {{.name = "luma"}, {.name = "chroma"}, {.name = "second_chroma"}},
        .arguments = [options = options_, depth = situation.output.depth()](kernel::Arguments& values) {
          write_yuv_gains(values, options, depth);
        }};
    code.ports.resize(situation.inputs.size());
    return code;
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    constexpr int threads = 128;
    constexpr int across = 16;
    const kernel::Operand& result = situation.output;
    const int pixels = result.format == Format::u8x3 ? 16 : 8;  // Whole 16-byte stores.
    kernel::Code code = function(situation);
    code.defines.emplace_back("ACROSS", across);
    for (std::size_t i = 0; i < code.ports.size(); ++i) {
      code.ports[i].span = i == 0 ? pixels : pixels / 2 * situation.inputs[i].channels();
    }
    return {{.name = "row_pairs",
             .code = std::move(code),
             .threads = threads,
             .block = result.block({across * pixels, threads / across * 2}),
             .span = pixels * result.channels()}};
  }

 private:
  FromNv12::Options options_;
};

Filter yuv_filter(const std::string& name, const FromNv12::Options& options, const std::vector<video::Plane>& planes) {
  Filter of_planes = graph::stage_filter(std::make_shared<YuvStage>(name, options), static_cast<int>(planes.size()));
  if (!options.stacked) return of_planes;
  return {name, 1, [=](const std::vector<Node>& frame) {
            std::vector<Node> inputs;
            for (const video::Plane plane : planes) inputs.push_back(video::plane_of_frame(name, plane)(frame));
            return of_planes(inputs);
          }};
}

}  // namespace

FromNv12::FromNv12(const Options& options)
    : Filter(yuv_filter("from_nv12", options, {video::Plane::luma, video::Plane::both_chromas})) {}

FromI420::FromI420(const Options& options)
    : Filter(yuv_filter("from_i420", options,
                        {video::Plane::luma, video::Plane::first_chroma, video::Plane::second_chroma})) {}

}  // namespace texflow
