// The code that docs/batches.md, docs/formats.md and docs/large-images.md quote.
#include <iostream>
#include <random>
#include <texflow/io/codecs.hpp>
#include <texflow/io/edit.hpp>
#include <texflow/io/rows.hpp>
#include <texflow/io/tensors.hpp>
#include <texflow/resize.hpp>
#include <texflow/text.hpp>

#include "tests/io/fixtures.hpp"
#include "tests/support/devices.hpp"

namespace tf = texflow;

TEST_CASE("The manual's loop resizes every frame of a file") {
  SKIP_WITHOUT_PILLOW();
  const tf::Bytes bytes = tf::test::fixture("frames.webp");

  tf::io::Contents contents = tf::io::decode(bytes);
  for (std::size_t i = 0; i < contents.frames.size(); ++i) {
    tf::io::Frame& frame = contents.frames[i];
    frame.image = tf::apply(frame.image, tf::Resize({.size = {320, 240}}));
    tf::io::follow(contents, i, {frame.image.size(), tf::io::scaling(frame.size, frame.image.size())});
  }
  const tf::io::Encoded webp = tf::io::encode(contents, {.format = tf::io::FileFormat::webp});
  for (const tf::io::Loss& loss : webp.losses) std::cerr << "It loses " << loss.what << '\n';

  const tf::io::Contents written = tf::io::decode(webp.bytes);
  CHECK(written.frames.size() > 1);
  CHECK(written.frames.size() == tf::io::decode(bytes).frames.size());
  for (const tf::io::Frame& frame : written.frames) CHECK(frame.image.size() == tf::Size{320, 240});
}

TEST_CASE("The manual's loader crops a random square of each file", "[tensors]") {
  const tf::Device& device = tf::test::devices().front();
  tf::Graph graph;
  const tf::Parameter box = graph.parameter("box", {0, 0, 1, 1});
  graph.output(graph.input(tf::Format::u8x3) |
               tf::Resize({.size = {4, 4}, .method = tf::Resize::Method::linear, .box = box}));
  const auto flat = [](tf::Size size, std::uint8_t level) {
    const std::vector<std::uint8_t> samples(static_cast<std::size_t>(size.width) * size.height, level);
    return tf::test::encoded(tf::test::image_of(size, tf::Format::u8x1, samples), tf::io::FileFormat::png);
  };
  const tf::Bytes wide = flat({30, 9}, 70);
  const tf::Bytes tall = flat({8, 21}, 200);
  const std::vector<tf::ByteSpan> files{wide, tall};
  tf::Image pixels({4, 8}, tf::Format::u8x3);
  const tf::Tensor tensor = tf::Tensor::nchw(pixels.view().roi({0, 0, 4, 4}), 2);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::uniform_real_distribution<double> unit;

  const tf::io::TensorLoader loader(graph.compile(device));
  const auto random_square = [&](int /*index*/, tf::Size size) {
    const double side = std::min(size.width, size.height) * (0.5 + unit(random) / 2);
    const double left = (size.width - side) * unit(random);
    const double top = (size.height - side) * unit(random);
    return std::vector<tf::io::Setting>{{box, {left, top, left + side, top + side}}};
  };
  const tf::io::Loaded loaded = loader.load(files, tensor, random_square);

  CHECK_FALSE((loaded.errors[0] || loaded.errors[1]));
  std::vector<double> wanted(48, 70);
  wanted.resize(96, 200);
  CHECK(tf::test::samples_of(pixels) == wanted);
}

TEST_CASE("The manual's strips go from one file into another", "[rows]") {
  const tf::Device& device = tf::test::devices().front();
  const std::filesystem::path input = tf::test::new_folder() / "in.png";
  const std::filesystem::path output = input.parent_path() / "out.tif";
  const tf::Image image = tf::test::waves({1200, 40}, tf::Format::u8x3);
  tf::save(input, image);

  tf::io::RowReader reader(input, {.max_pixels = 10'000'000'000, .first_frame = true});
  tf::io::Contents result = reader.contents();
  const tf::Size size = result.frames[0].size;
  const tf::Pipeline pipeline = tf::compile(tf::parse_pipeline("resize scale=0.25"), result.frames[0].format, device,
                                            {.max_pixels = 10'000'000'000});
  tf::io::follow(result, 0, {pipeline.output_size(size), tf::io::scaling(size, pipeline.output_size(size))});

  const auto filter = [&](std::size_t frame, const std::vector<tf::RowSink>& sinks) {
    tf::run_in_strips(pipeline, reader.sources(frame), sinks);
    reader.finish();
  };
  tf::StagedFile(output, [&](const tf::ByteSink& file) {
    tf::io::encode_rows(result, {.format = tf::io::FileFormat::tiff, .pyramid = true}, filter, file);
  }).commit();

  CHECK(tf::test::identical(tf::load(output), tf::apply(image, tf::parse_pipeline("resize scale=0.25"), device)));
  CHECK(tf::io::probe(tf::read_bytes(output)).attachments.size() == 1);
}
