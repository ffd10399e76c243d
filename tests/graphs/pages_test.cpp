// Runs the code of docs/custom-stages.md. tests/examples/check.py sees that it is the page's own.
#include <fmt/core.h>
#include <unistd.h>

#include <texflow/custom.hpp>
#include <texflow/linear.hpp>

#include "runtime/system/files.hpp"
#include "tests/support/catch.hpp"

namespace texflow::test {
namespace {

namespace tf = texflow;

/// While it exists, the working directory holds the page's diffuse.cl.
class BesideDiffuse {
 public:
  BesideDiffuse() {
    const std::string page = read_file("docs/custom-stages.md", 1 << 20);
    const std::size_t start = page.find("// diffuse.cl");
    replace_file(folder_ / "diffuse.cl", page.substr(start, page.find("```", start) - start));
    std::filesystem::current_path(folder_);
  }
  BesideDiffuse(const BesideDiffuse&) = delete;
  BesideDiffuse& operator=(const BesideDiffuse&) = delete;
  ~BesideDiffuse() {
    std::error_code ignored;
    std::filesystem::current_path(previous_, ignored);
    std::filesystem::remove_all(folder_, ignored);
  }

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  std::filesystem::path folder_ = std::filesystem::temp_directory_path() / fmt::format("texflow-page-{}", getpid());
};

Image float_pair(float left, float right) {
  Image pair({2, 1}, Format::f32x1);
  pair.row<float>(0)[0] = left;
  pair.row<float>(0)[1] = right;
  return pair;
}

/// Between two pixels that reflect each other.
double contrast_of(const Image& pair) { return pair.row<float>(0)[1] - pair.row<float>(0)[0]; }

}  // namespace

TEST_CASE("The page's diffusion takes 4 * rate of a pair's contrast in each step", "[examples]") {
  const BesideDiffuse beside;
  const Image image = float_pair(-1e5, 1e5);
  tf::Image result = tf::apply(image, tf::Custom({.file = "diffuse.cl", .parameters = {{"rate", 0.1}}}).times(20));
  CHECK(std::abs(contrast_of(result) - 2e5 * std::pow(0.6, 20)) < 1e-3);
}

TEST_CASE("The page's parameters change between runs", "[examples]") {
  const BesideDiffuse beside;
  Graph graph;
  const Node frame = graph.input(Format::f32x1);
  const Image source = float_pair(0, 1);
  Image result = float_pair(0, 0);

  tf::Parameter sigma = graph.parameter("sigma", 1, {.min = 0.5, .max = 4});
  tf::Parameter rate = graph.parameter("rate", 0.2);
  graph.output(frame | tf::Gaussian({.sigma = sigma}) |
               tf::Custom({.file = "diffuse.cl", .parameters = {{"rate", rate}}}));

  tf::Runner runner = graph.compile().runner();
  runner.set(sigma, 2.5);
  runner.run(source, result);

  CHECK(std::abs(result.row<float>(0)[0] - 0.5) < 1e-4);  // With the initial sigma it would be 1.4e-3 off.
}

TEST_CASE("The page's wave carries two images", "[examples]") {
  Graph graph;
  const Node now = graph.input(Format::f32x1);
  const Node before = graph.input(Format::f32x1);
  const Node speed = graph.input(Format::f32x1);
  const Custom advance({.source = "Pixel stage(Pixel now, Pixel before, Pixel a) { return 2 * now - before + a; }"});

  // A wave: next = f(now, before, speed), and now becomes before.
  auto last = tf::repeat(1000, {now, before}, [&](const std::vector<tf::Node>& fields) {
    return std::vector{advance({fields[0], fields[1], speed}), fields[0]};
  });
  graph.output(last[0]);

  Image result = float_pair(0, 0);
  graph.compile().run({float_pair(1, 0), float_pair(0, 0), float_pair(0, 1)}, result);
  CHECK(result.row<float>(0)[0] == 1001);
  CHECK(result.row<float>(0)[1] == 1000.0 * 1001 / 2);
}

}  // namespace texflow::test
