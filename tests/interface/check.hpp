// What the cases share.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <texflow/texflow.hpp>
#include <vector>

namespace tf = texflow;

bool add_case(const char* name, void (*body)());
void expect(bool holds, const char* text, const char* file, int line);

#define CASE(name)                                        \
  static void name();                                     \
  static const bool name##_added = add_case(#name, name); \
  static void name()

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_ERROR(kind, ...) EXPECT(error_from([&] { (void)(__VA_ARGS__); }) == tf::ErrorKind::kind)

inline std::optional<tf::ErrorKind> error_from(const std::function<void()>& call) {
  try {
    call();
  } catch (const tf::Error& error) {
    return error.kind();
  }
  return {};
}

/// A CPU device takes a second to compile a kernel, so filters of several are run there only on request. If this is
/// true, the case returns, and counts as skipped.
bool skips_the_rest();

using Samples = std::vector<double>;

/// An 8-bit image whose samples repeat these.
inline tf::Image filled(tf::Size size, tf::Format format, const std::vector<int>& samples) {
  tf::Image image(size, format);
  for (std::size_t i = 0; i < image.byte_count(); ++i) image.data()[i] = std::byte(samples[i % samples.size()]);
  return image;
}

/// 5x5 and black, with 160 in the middle.
inline tf::Image dot() {
  tf::Image image = filled({5, 5}, tf::Format::u8x1, {0});
  image.row<std::uint8_t>(2)[2] = 160;
  return image;
}

/// 5x5, with `10 * x + 50 * y`.
inline tf::Image ramp() {
  tf::Image image({5, 5}, tf::Format::u8x1);
  for (int i = 0; i < 25; ++i) image.data()[i] = std::byte(10 * i);
  return image;
}

inline Samples middle_row(const tf::Image& image) {
  const int y = image.size().height / 2;
  const int count = image.size().width * tf::channels_of(image.format());
  switch (tf::depth_of(image.format())) {
    case tf::Depth::u8: return {image.row<std::uint8_t>(y), image.row<std::uint8_t>(y) + count};
    case tf::Depth::s16: return {image.row<std::int16_t>(y), image.row<std::int16_t>(y) + count};
    case tf::Depth::f32: return {image.row<float>(y), image.row<float>(y) + count};
    default: return {};
  }
}

inline bool middle_is(const tf::Image& image, const Samples& expected, double tolerance = 0) {
  const Samples row = middle_row(image);
  if (row.size() != expected.size()) return false;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!(std::abs(row[i] - expected[i]) <= tolerance)) return false;
  }
  return true;
}

/// `tf::apply` for a filter that takes several images.
inline tf::Image apply_to_all(const std::vector<tf::Image>& images, const tf::Filter& filter) {
  tf::Graph graph;
  std::vector<tf::Node> nodes;
  std::vector<tf::Size> sizes;
  for (const tf::Image& image : images) {
    nodes.push_back(graph.input(image.format()));
    sizes.push_back(image.size());
  }
  graph.output(filter(nodes));
  const tf::Pipeline pipeline = graph.compile();
  tf::Image result(pipeline.output_sizes(sizes).at(0), pipeline.output_formats().at(0));
  pipeline.run(std::vector<tf::View>(images.begin(), images.end()), result);
  return result;
}

inline tf::Size size_after(const tf::Filter& filter, tf::Size input) {
  return tf::compile(filter, tf::Format::u8x3).output_size(input);
}

inline tf::Format format_after(const tf::Filter& filter, tf::Format input) {
  return (tf::Graph().input(input) | filter).format();
}

inline bool is(const tf::Number& option, double value) { return option.initial() == value && !option.parameter(); }
inline bool are(const tf::Numbers& option, const Samples& values) {
  return option.initial() == values && !option.parameter();
}

template <class Options, class Border>
bool has_border(const Options& options, Border border) {
  return options.border == border && are(options.border_value, {});
}
