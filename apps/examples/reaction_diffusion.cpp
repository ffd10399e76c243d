// Grows a Gray-Scott pattern: two chemicals that spread and react, in stages of our own that repeat on the device.
//
//   Usage: texflow-example-reaction-diffusion [PICTURE [STEPS]]
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <texflow/io.hpp>
#include <texflow/texflow.hpp>

namespace tf = texflow;

namespace {

// One step of one chemical. It spreads, gains `sign * u * v * v` from the reaction, and drifts towards `rest`.
constexpr const char* chemical = R"(
Pixel stage(int x, int y, Image self, Pixel u, Pixel v, float spread, float sign, float drift, float rest) {
  const Pixel here = at(self, x, y);
  const Pixel sides = at(self, x - 1, y) + at(self, x + 1, y) + at(self, x, y - 1) + at(self, x, y + 1);
  return here + spread * (sides - 4 * here) + sign * u * v * v + drift * (rest - here);
})";

constexpr const char* paint = R"(
Pixel stage(Pixel v) {
  return mix(pixel(16, 24, 48, 0), pixel(255, 208, 128, 0), clamp(v.x * 3, 0, 1));
})";

tf::Filter chemical_step(double spread, double sign, double drift, double rest) {
  return tf::Custom({.source = chemical,
                     .parameters = {{"spread", spread}, {"sign", sign}, {"drift", drift}, {"rest", rest}},
                     .border = tf::Border::wrap});
}

// Patches of the second chemical, from which the pattern grows.
tf::Image seeds(tf::Size size) {
  tf::Image image(size, tf::Format::f32x1);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      image.row<float>(y)[x] =
          std::sin(x * 0.11 + y * 0.03) * std::sin(y * 0.13 + x * x * 0.0002) > 0.85 ? 0.25F : 0.0F;
    }
  }
  return image;
}

}  // namespace

int main(int argc, char** argv) try {
  const int steps = argc > 2 ? std::atoi(argv[2]) : 1000;
  if (argc > 3 || steps < 1) {
    std::cerr << "Usage: " << argv[0] << " [PICTURE [STEPS]]\n";
    return 2;
  }
  const auto path = argc > 1 ? argv[1] : std::filesystem::temp_directory_path() / "reaction_diffusion.png";
  constexpr double feed = 0.037;
  constexpr double kill = 0.06;
  const tf::Filter next_u = chemical_step(0.2, -1, feed, 1);
  const tf::Filter next_v = chemical_step(0.1, 1, feed + kill, 0);

  tf::Graph graph;
  const tf::Node first_v = graph.input(tf::Format::f32x1);
  const tf::Node first_u = first_v | tf::Gain({.gain = -2, .bias = 1});
  const auto last = tf::repeat(steps, {first_u, first_v}, [&](const std::vector<tf::Node>& fields) {
    const tf::Node& u = fields[0];
    const tf::Node& v = fields[1];
    return std::vector{next_u({u, u, v}), next_v({v, u, v})};
  });
  graph.output(last[1] | tf::Custom({.source = paint, .to = tf::Depth::u8, .channels = 3}));

  constexpr tf::Size size{256, 256};
  tf::Image picture(size, tf::Format::u8x3);
  graph.compile().run(seeds(size), picture);
  tf::save(path, picture);
  std::cout << "Wrote " << path.string() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
