#include "tests/graphs/random_graph.hpp"

#include <fmt/format.h>

#include <numeric>
#include <random>
#include <texflow/texflow.hpp>

#include "filters/catalog/words.hpp"
#include "filters/faces/text/catalog.hpp"
#include "runtime/core/numbers.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

constexpr std::uint64_t most_random_pixels = 40'000;

/// `<a b>` stands for one of its words. The catalog's examples join these, so no stage is left out.
constexpr std::string_view random_borders = " border=<reflect101 reflect replicate wrap constant> border_value=<0 90>";
const std::vector<std::string> bordered_texts{
    "gaussian sigma=<0.6 1.5 4 13> times=<1 1 3>",
    "convolve kernel=<1,2,0;-1,5,3;0,1,2 1,3;2,1 1,0,2,0,1;0,3,1,1,0> normalize=true delta=<0 7>",
    "separable x=<1,2,1 -1,9,-1 1,3,5,3> y=<1 1,4,6,4,1> normalize=true",
    "bilateral diameter=<3 5 9> sigma_color=40 sigma_space=2",
    "box size=<3 4x7 21>",
    "sobel dx=1 dy=<0 1> size=<3 5>",
    "unsharp sigma=<1 2.5> amount=0.7",
    "pad margin=<3 1,5,18,0>",
    "rotate degrees=<17 -100> method=<nearest linear cubic>",
    "letterbox size=<64 40x70>",
    "median size=<3 5 7>",
    "<erode dilate open close> size=<3 5x3 9> shape=<rect ellipse cross>",
    R"(custom source="Pixel stage(int x, int y, Image a) { return mix(at(a, x + 2, y), at(a, y, x), 0.3); }")",
    R"(custom source="Pixel stage(int x, int y, Image a) { return sample(a, x * 0.7 - 3, y * 1.1); }" size=50x31)"};
const std::vector<std::string> moving_texts{
    "resize scale=<0.5 0.37 1.3 2> method=<nearest linear cubic lanczos area> like=<pillow opencv>",
    "crop size=<17x9 40x12 2x1> <at=3,1 at=0,0 times=1>", "flip direction=<horizontal vertical both diagonal>",
    "turn degrees=<90 180 270>", "resize <size cover>=<40x40 91x17> method=<linear lanczos>"};
const std::vector<std::string> pointwise_texts{
    "convert to=<u8 u16 s16 f16 f32> rescale=true scale=<1 0.9>", "color to=<grey grey_alpha rgb rgba bgr bgra>",
    "gain gain=<0.8 1.2,0.7> bias=<0 9>", "<premultiply unpremultiply to_linear to_srgb>",
    R"(custom source="Pixel stage(int x, int y, Pixel p) { return (x + y) % 3 == 0 ? WHITE - p : p * 0.7; }")"};

const std::vector<std::string> measuring_texts{
    "convert to=<u8 u8 u16> rescale=true | <equalize clahe>", "convert to=u8 rescale=true | clahe tiles=<1x1 3x2>",
    "autocontrast", "canny low=<20 90> size=<3 5>", "convert to=u8 rescale=true | threshold method=<otsu triangle>"};

class GraphDrawer {
 public:
  explicit GraphDrawer(unsigned seed) : random_(seed) {}

  RandomGraph draw(int step_count) {
    const auto format = static_cast<Format>(below(2) == 0 ? below(4) : below(20));
    const Size size = below(8) == 0 ? Size{1 + below(6), 1 + below(6)} : Size{20 + below(130), 10 + below(50)};
    graph_.input_count = 1 + below(2);
    graph_.formats.assign(graph_.input_count, format);
    graph_.sizes.assign(graph_.input_count, size);
    if (below(6) == 0) start_from_video(size);
    while (std::ssize(graph_.steps) < step_count) try_step();

    std::vector<bool> used(graph_.sizes.size());
    for (const auto& step : graph_.steps) {
      for (const int input : step.inputs) used[input] = true;
    }
    for (int image = graph_.input_count; image < std::ssize(used); ++image) {
      if (!used[image] || below(12) == 0) graph_.outputs.push_back(image);
    }
    return graph_;
  }

 private:
  /// The standard's distributions differ between libraries; its engines do not.
  int below(std::size_t count) { return static_cast<int>(random_() % count); }

  template <class Item>
  Item one_of(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  std::string settled(std::string pattern) {
    for (auto open = pattern.find('<'); open != std::string::npos; open = pattern.find('<')) {
      const std::size_t length = pattern.find('>', open) - open;
      const std::string choices = pattern.substr(open + 1, length - 1);
      pattern.replace(open, length + 1, one_of(text::split(choices, " ")));
    }
    return pattern;
  }

  void start_from_video(Size size) {
    graph_.input_count = 2;
    graph_.formats = {Format::u8x1, Format::u8x2, Format::u8x3};
    graph_.sizes = {size, {divide_up(size.width, 2), divide_up(size.height, 2)}, size};
    graph_.steps.push_back({"from_nv12", FromNv12(), {0, 1}});
  }

  RandomGraph::Step step_on_one(int input) {
    const int kind = below(10);
    const std::string line = kind < 4   ? settled(one_of(pointwise_texts))
                             : kind < 6 ? settled(one_of(bordered_texts) + std::string(random_borders))
                             : kind < 9 ? settled(one_of(moving_texts))
                                        : one_of(text::catalog()).example;
    const bool alpha = below(4) == 0;
    return {line + (alpha ? " # with alpha" : ""), parse_pipeline(line, {.alpha = alpha}), {input}};
  }

  RandomGraph::Step step_that_measures(int input) {
    if (below(2) == 0) {
      const std::string line = settled(one_of(measuring_texts));
      return {line, parse_pipeline(line), {input}};
    }
    const Filter mask = parse_pipeline("color to=grey | threshold level=110");
    const Filter floats = Convert({.to = Depth::f32});
    const auto filter = one_of<Filter>({Stretch(), Stretch({.by = Stretch::By::infinity}), Integral() | floats,
                                        Histogram({{{16, 0, 256}}}) | floats, mask | Components() | floats,
                                        mask | Distance(), PyrDown(), PyrUp()});
    return {filter.name(), filter, {input}};
  }

  RandomGraph::Step step_on_two(int input) {
    const Custom stencil({.source = "Pixel stage(int x, int y, Image a, Pixel b) { return max(at(a, x, y - 1), b); }"});
    const auto filter = one_of<Filter>(
        {Add(), Subtract(), Multiply({.scale = 1 / full_scale(depth_of(graph_.formats[input]))}),
         Blend({.alpha = 0.3, .beta = 0.6}), stencil.times(2), Remap({.border = Border::wrap}),
         JointGuided({.radius = 2, .eps = 100}), JointBilateral({.diameter = 3, .sigma_color = 20, .sigma_space = 1})});
    const int other = below(graph_.sizes.size());
    return {filter.name(), filter, below(2) == 0 ? std::vector{input, other} : std::vector{other, input}};
  }

  /// Adds a step, unless it refuses the images that it drew.
  void try_step() {
    static const Device sizer = described_device(cuda_card());
    const int input = below(5) == 0 ? below(graph_.sizes.size()) : static_cast<int>(graph_.sizes.size()) - 1;
    const int kind = below(9);
    try {
      RandomGraph::Step step = kind < 3   ? step_on_two(input)
                               : kind < 4 ? step_that_measures(input)
                                          : step_on_one(input);
      std::vector<Size> sizes;
      for (const int image : step.inputs) sizes.push_back(graph_.sizes[image]);
      const Pipeline alone =
          graph_.build(step).compile(sizer, {.use_records = false, .max_pixels = most_random_pixels});
      graph_.sizes.push_back(alone.output_sizes(sizes).front());
      graph_.formats.push_back(alone.output_formats().front());
      graph_.steps.push_back(std::move(step));
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::invalid_argument && error.kind() != ErrorKind::limit) throw;
    }
  }

  std::mt19937 random_;
  RandomGraph graph_;
};

}  // namespace

Graph RandomGraph::build() const {
  Graph graph;
  std::vector<Node> nodes;
  for (int input = 0; input < input_count; ++input) nodes.push_back(graph.input(formats[input]));
  for (const Step& step : steps) {
    std::vector<Node> inputs;
    for (const int input : step.inputs) inputs.push_back(nodes[input]);
    nodes.push_back(step.filter(inputs));
  }
  for (const int output : outputs) graph.output(nodes[output]);
  return graph;
}

Graph RandomGraph::build(const Step& step) const {
  Graph graph;
  std::vector<Node> inputs;
  for (const int input : step.inputs) inputs.push_back(graph.input(formats[input]));
  graph.output(step.filter(inputs));
  return graph;
}

std::string RandomGraph::describe() const {
  std::string lines;
  for (int image = 0; image < std::ssize(sizes); ++image) {
    lines += fmt::format("{}: {} {}", image, to_string(formats[image]), to_string(sizes[image]));
    const Step* step = image < input_count ? nullptr : &steps[image - input_count];
    lines += step == nullptr ? "\n" : fmt::format(" from {}: {}\n", fmt::join(step->inputs, " and "), step->text);
  }
  return fmt::format("{}outputs: {}\n", lines, fmt::join(outputs, ", "));
}

RandomGraph random_graph(unsigned seed, int step_count) { return GraphDrawer(seed).draw(step_count); }

std::vector<unsigned> random_seeds(unsigned usual_count) {
  const std::string range = environment("TEXFLOW_TEST_SEEDS");
  const unsigned first = range.empty() ? 0 : std::stoul(range);
  std::vector<unsigned> seeds(range.empty() ? usual_count : std::stoul(range.substr(range.find('-') + 1)) + 1 - first);
  std::iota(seeds.begin(), seeds.end(), first);
  return seeds;
}

}  // namespace texflow::test
