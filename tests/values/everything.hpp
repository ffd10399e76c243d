// One graph for all the kernels that measure or connect.
#pragma once

#include "tests/batches/items.hpp"
#include "tests/values/cases.hpp"

namespace texflow::test::values {

inline const Reduce reddest({.source = "Pixel stage(Pixel a, Pixel b) { return a.x > b.x ? a : b; }"});

/// A grey image in, and something of every kernel out. `all` adds what a CPU device is spared.
inline Graph everything(bool all) {
  Graph graph;
  const Node grey = graph.input(Format::u8x1);
  const Node floats = grey | Convert({.to = Depth::f32, .scale = 0.37});
  const Node mask = grey | Threshold({.method = Threshold::Method::otsu});
  const ComponentStats found = component_stats(mask, 64);
  for (const Node& node : {floats | MeanStdDev(), grey | Clahe(), found.boxes}) graph.output(node);
  if (!all) return graph;
  const Node colours = Merge()({grey, mask, grey});
  for (const Node& node :
       {found.labels, found.count, found.centroids, grey | Canny(), colours | Canny({.size = 7, .l2 = true}),
        Canny({.gradients = true})(grey | Sobel({.dx = 1}), grey | Sobel({.dy = 1})), mask | Distance(),
        grey | Integral(), floats | Integral(), colours | Equalize(), colours | AutoContrast(), floats | Stretch(),
        colours | Sum(), MeanStdDev({true})(grey, mask), floats | Norm({Norm::Kind::infinity}), grey | CountNonZero(),
        floats | reddest, floats | Histogram({{{50, 0, 90}}}), grey | ThresholdLevel({Threshold::Method::triangle})}) {
    graph.output(node);
  }
  // A simulator is too slow for its 65,536 levels.
  if (!is_simulated()) graph.output(grey | Convert({.to = Depth::u16, .rescale = true}) | Clahe({.tiles = {2, 2}}));
  return graph;
}

/// Each item of a batch of scenes must get the bits that it gets alone.
inline void check_batch_against_items(const Pipeline& pipeline, const std::vector<Size>& item_sizes) {
  Size all;
  for (const Size size : item_sizes) all = {std::max(all.width, size.width), all.height + size.height};
  Arena arena(pipeline.device(), all, Format::u8x1);
  std::vector<std::vector<cv::Mat>> alone;
  std::vector<std::vector<cv::Mat>> together;
  Batch batch;
  for (const Size size : item_sizes) {
    const cv::Mat image = scene(size, Format::u8x1, batch.size());
    alone.push_back(outputs_of(pipeline, {image}));
    std::vector<View> outputs;
    together.emplace_back();
    for (const cv::Mat& like : alone.back())
      outputs.push_back(view_of(together.back().emplace_back(like.size(), like.type())));
    batch.add(arena.take(image), outputs);
  }
  pipeline.runner().run(batch);
  for (std::size_t item = 0; item < alone.size(); ++item) {
    for (std::size_t output = 0; output < alone[item].size(); ++output) {
      CAPTURE(item, output);
      CHECK(std::equal(alone[item][output].datastart, alone[item][output].dataend, together[item][output].datastart));
    }
  }
}

}  // namespace texflow::test::values
