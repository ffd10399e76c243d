#include <unistd.h>

#include <algorithm>
#include <texflow/lookup.hpp>
#include <texflow/text.hpp>

#include "filters/families/lookup/cube_file.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/system/files.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test::lookups {
namespace {

/// Noise that goes beyond black and white where the format can, with a NaN and an infinity.
cv::Mat wild_picture(Format format) {
  const cv::Mat image = picture({131, 37}, format);
  if (!is_float(depth_of(format))) return image;
  cv::Mat doubles = to_double(image).reshape(1) * 1.2 - 0.1;
  doubles.at<double>(3, 5) = NAN;
  doubles.at<double>(9, 8) = INFINITY;
  doubles.reshape(image.channels()).convertTo(image, image.depth());
  return image;
}

std::vector<double> random_entries(int count, double low, double high, int seed) {
  std::vector<double> entries(count);
  cv::RNG(seed + 1).fill(entries, cv::RNG::UNIFORM, low, high);
  return entries;
}

/// The entry at or before a value from 0 to 1, and how far it is from there to the next.
std::pair<int, double> locate(double value, std::size_t length) {
  const double place = (std::isnan(value) ? 0 : std::clamp(value, 0.0, 1.0)) * static_cast<double>(length - 1);
  const int entry = std::min(static_cast<int>(place), static_cast<int>(length) - 2);
  return {entry, place - entry};
}

/// Calls `change` on each pixel's doubles.
template <class Change>
cv::Mat each_pixel(const cv::Mat& image, const Change& change) {
  cv::Mat result = to_double(image);
  for (int i = 0; i < result.rows * result.cols; ++i) change(result.ptr<double>(i / result.cols, i % result.cols));
  return result;
}

CONFORMANCE("Lut matches cv::LUT", "[lookup]", 3) {
  const Format format = sample.format({Depth::u8});
  const Depth to = sample.one_of({Depth::u8, Depth::f32, Depth::s16});
  const cv::Mat table = picture({256, 1}, make_format(to, sample.flag() ? 1 : channels_of(format)), Content::noise, 3);
  Mats columns;
  cv::split(to_double(table), columns);
  sample.add({.name = "lut of 256",
              .filter = Lut({.table = {columns.begin(), columns.end()}, .to = to}),
              .inputs = {picture({131, 37}, format)},
              .reference =
                  [=](const Mats& inputs) {
                    cv::Mat result;
                    cv::LUT(inputs[0], table, result);
                    return result;
                  },
              .tolerance = identical()});
}

CONFORMANCE("Lut joins its entries by straight lines", "[lookup]", 4) {
  const Format format = sample.format();
  const bool keep_alpha = sample.flag();
  const double white = full_scale(depth_of(format));
  const int mapped = channels_of(format) - (keep_alpha && channels_of(format) % 2 == 0 ? 1 : 0);
  for (const int length : {2, 19, depth_of(format) == Depth::u16 ? 65536 : 5}) {
    const std::vector<double> curve = random_entries(length, 0, white, length);
    const auto through_curve = [=](double* pixel) {
      for (int c = 0; c < mapped; ++c) {
        const auto [entry, rest] = locate(pixel[c] / white, curve.size());
        pixel[c] = std::lerp(curve[entry], curve[entry + 1], rest);
      }
    };
    sample.add({.name = fmt::format("lut of {}", length),
                .filter = Lut({.table = {curve}, .keep_alpha = keep_alpha}),
                .inputs = {wild_picture(format)},
                .reference = [=](const Mats& inputs) { return each_pixel(inputs[0], through_curve); }});
  }
}

cv::Vec3d through_cube(const std::vector<float>& table, int side, Lut3d::Method method, const cv::Vec3d& colour) {
  cv::Vec3i cell;
  cv::Vec3d rest;
  for (int c = 0; c < 3; ++c) std::tie(cell[c], rest[c]) = locate(colour[c], side);
  const auto node = [&](const cv::Vec3i& at) {
    return cv::Vec3d(cv::Vec3f(&table[std::size_t{3} * ((at[2] * side + at[1]) * side + at[0])]));
  };
  if (method == Lut3d::Method::linear) {
    cv::Vec3d sum;
    for (int corner = 0; corner < 8; ++corner) {
      const cv::Vec3i step(corner & 1, corner >> 1 & 1, corner >> 2);
      double weight = 1;
      for (int c = 0; c < 3; ++c) weight *= step[c] == 1 ? rest[c] : 1 - rest[c];
      sum += weight * node(cell + step);
    }
    return sum;
  }
  std::array axes{0, 1, 2};
  std::ranges::sort(axes, std::greater(), [&](int axis) { return rest[axis]; });
  cv::Vec3d sum = node(cell);
  for (const int axis : axes) {
    const cv::Vec3d before = node(cell);
    ++cell[axis];
    sum += rest[axis] * (node(cell) - before);
  }
  return sum;
}

void add_cubes(Sample& sample, Depth depth) {
  const Format format = make_format(depth, sample.each_of({3, 4}));
  const auto method = sample.one_of({Lut3d::Method::linear, Lut3d::Method::tetrahedral});
  const double white = full_scale(depth);
  cv::Mat image = wild_picture(format);
  image.row(0) = cv::Scalar::all(white);
  image.row(1) = cv::Scalar(white / 3, white / 3, white / 3, white);
  image.row(2) = cv::Scalar(white / 5, white / 3, white / 5, 0);
  for (const auto& [length, reach] : {std::pair{2, 0.0}, {17, 0.49}, {5, 2.0}}) {
    const int side = length;
    const std::vector<double> entries = random_entries(3 * side * side * side, -reach, 1 + reach, side);
    const std::vector<float> table(entries.begin(), entries.end());
    const auto grade = [=](double* pixel) {
      const cv::Vec3d graded = through_cube(table, side, method, cv::Vec3d(pixel) / white) * white;
      std::copy_n(graded.val, 3, pixel);
    };
    sample.add({.name = fmt::format("lut3d of {} method {}", side, static_cast<int>(method)),
                .filter = Lut3d({.table = table, .method = method}),
                .inputs = {image},
                .reference = [=](const Mats& inputs) { return each_pixel(inputs[0], grade); },
                .tolerance = {.range = 1 + 2 * reach}});
  }
}

CONFORMANCE("Lut3d matches a model in 8 bits", "[lookup]", 5) { add_cubes(sample, Depth::u8); }

// Straight along each axis, so trilinear interpolation gives this very function.
cv::Vec3d gentle_grade(const cv::Vec3d& c) {
  return {0.7 * c[0] + 0.3 * c[1] * c[2], 1.2 * c[1] - 0.1 - 0.1 * c[0] * c[2], c[2] * (1 - 0.4 * c[0])};
}

Filter gentle_cube(int side) {
  std::vector<float> table;
  for (int i = 0; i < side * side * side; ++i) {
    const cv::Vec3f node =
        gentle_grade(cv::Vec3d(cv::Vec3i(i % side, i / side % side, i / (side * side))) / (side - 1));
    table.insert(table.end(), node.val, node.val + 3);
  }
  return Lut3d({.table = table});
}

CONFORMANCE("A smooth Lut3d matches its function", "[lookup]", 2) {
  const Format format = sample.each_of({Format::u8x3, Format::u8x4});
  const auto grade = [](double* pixel) {
    const cv::Vec3d graded = gentle_grade(cv::Vec3d(pixel) / 255) * 255;
    for (int c = 0; c < 3; ++c) pixel[c] = std::clamp(graded[c], 0.0, 255.0);
  };
  for (const int side : {7, 33}) {
    sample.add({.name = fmt::format("lut3d smooth {}", side),
                .filter = gentle_cube(side),
                .inputs = {picture({523, 131}, format)},
                .reference = [=](const Mats& inputs) { return each_pixel(inputs[0], grade); }});
  }
}

TEST_CASE("A smooth Lut3d becomes one 3D texture on CUDA, whatever the sizes", "[lookup]") {
  const auto card =
      std::ranges::find_if(devices(), [](const Device& device) { return device.info().api == Api::cuda; });
  if (card == devices().end()) SKIP_TEST("no CUDA device");
  for (const bool reproducible : {false, true}) {
    const CompileOptions options{.storage = Storage::buffer, .reproducible = reproducible};
    const Pipeline pipeline = compile(gentle_cube(17), Format::u8x3, *card, options);
    const std::uint64_t before = card->counters().textures;
    for (const Size size : {Size{64, 48}, Size{31, 7}}) {
      pipeline.run(view_of(picture(size, Format::u8x3)), Image(size, Format::u8x3));
    }
    CHECK(card->counters().textures - before == (reproducible ? 0 : 1));
  }
}

CONFORMANCE("Lut3d matches a model at other depths", "[lookup]", 2) { add_cubes(sample, sample.each_of(deep_depths)); }

/// Swaps red and blue.
constexpr std::string_view swap_rows = "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";

std::string cube_text(std::string_view head, std::string_view rows = swap_rows) {
  return std::string(head).append(rows);
}

TEST_CASE("A .cube file loads as grading tools save it", "[lookup]") {
  const std::vector<float> plain = lookup::parse_cube(cube_text("LUT_3D_SIZE 2\n"), "").cube.triples;
  CHECK(plain == std::vector<float>{0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0, 1, 1, 1, 0, 1, 1, 1});
  const lookup::CubeFile file = lookup::parse_cube(
      "\xEF\xBB\xBF#Created by: a tool\r\nTITLE \"N\xE9gatif #2\"\r\n\r\n#LUT size\r\nLUT_3D_SIZE\t2 \r\n"
      "DOMAIN_MIN 0.0 -0.5 0\r\nDOMAIN_MAX 1.0 2 1e0\r\n\r\n"
      "0.000000 -0.0 +0\r\n 0\t0\t1.\r\n.0 1 0 # green\r\n0 1 1\r1 0 0\n\n1.0E+00 0 1\r\n1 1 0\r\n1 1 1",
      "");
  CHECK(file.cube.triples == plain);
  CHECK(file.cube.domain.low == std::array{0.0, -0.5, 0.0});
  CHECK(file.cube.domain.high == std::array{1.0, 2.0, 1.0});
}

TEST_CASE("A broken .cube file is refused with its line", "[lookup]") {
  const auto [head, rows, message] = GENERATE(table<std::string, std::string_view, std::string>({
      {"", "", "line 1: the file ends with no LUT_3D_SIZE"},
      {"# a\r\n", swap_rows, "line 2: LUT_3D_SIZE or LUT_1D_SIZE must come before the rows"},
      {"LUT_3D_SIZE 3\n", swap_rows, "line 9: the file ends after 8 of its 27 rows"},
      {"LUT_3D_SIZE 2\n0 0 0\n", swap_rows, "line 10: there are more than the 8 rows"},
      {"LUT_3D_SIZE 2\n0 0\n", "", "line 2: a row takes 3 numbers, not 2"},
      {"LUT_3D_SIZE 2\n0,5 0 0\n", "", "line 2: expected a number"},
      {"LUT_3D_SIZE 2\nnan 0 0\n", "", "line 2: expected a number"},
      {"LUT_3D_SIZE 2\n1e39 0 0\n", "", "line 2: expected a number"},
      {"LUT_3D_SIZE 2000\n", "", "line 1: LUT_3D_SIZE must be a whole number from 2 to 256"},
      {"LUT_1D_SIZE 2.5\n", "", "line 1: LUT_1D_SIZE must be a whole number from 2 to 65536"},
      {"LUT_3D_SIZE 2\nLUT_3D_SIZE 2\n", swap_rows, "line 2: LUT_3D_SIZE is given twice"},
      {"LUT_3D_SIZE 2\n0 0 0\nLUT_1D_SIZE 2\n", "", "line 3: LUT_1D_SIZE must come before the rows"},
      {"DOMAIN_MAX 1 0 1\nLUT_3D_SIZE 2\n", swap_rows, "line 1: the domain must end above its start"},
      {"LUT_3D_SIZE 2\nDOMAIN_MAX 1 1 1\nLUT_3D_INPUT_RANGE 0 4\n", swap_rows, "line 2: the domain contradicts"},
      {"LUT_3D_SIZE 2\nLUT_4D_SIZE\n", swap_rows, "line 2: \"LUT_4D_SIZE\" is not a keyword"},
  }));
  CHECK_HAS(error_of([text = cube_text(head, rows)] { lookup::parse_cube(text, "a.cube"); }), "a.cube, " + message);
}

TEST_CASE("Lookups in text read their files and leave alpha alone", "[lookup]") {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("texflow-cubes-{}", getpid());
  replace_file(folder / "wide.cube", cube_text("LUT_3D_SIZE 2\nDOMAIN_MIN 0 0 -1\nDOMAIN_MAX 2 1 1\n"));
  replace_file(folder / "curve.cube", "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\n1 0 0\n0 1 2\n");
  replace_file(folder / "shaped.cube",
               cube_text("LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n0 0 0\n4 2 1\n"));
  const cv::Mat image(2, 5, CV_16UC4, cv::Scalar(40000, 20000, 10001, 777));
  const auto result_of = [&](const char* text) {
    const Filter filter = parse_pipeline(text, {.directory = folder});
    return to_mat(apply(view_of(image), filter, devices().front())).at<cv::Vec4w>(1, 4);
  };
  CHECK(result_of("lut3d file=wide.cube") == cv::Vec4w(37768, 20000, 20000, 777));
  CHECK(result_of("lut3d file=shaped.cube") == cv::Vec4w(2500, 10000, 40000, 777));
  CHECK(result_of("lut file=curve.cube") == cv::Vec4w(45535, 10000, 10001, 777));
  CHECK(result_of("lut table=255,0") == cv::Vec4w(25535, 45535, 55534, 777));
  CHECK_REFUSED(result_of("lut file=wide.cube"), "holds a 3D table");
  CHECK_REFUSED(result_of("lut3d file=curve.cube"), "holds only a 1D table");
  CHECK_REFUSED(result_of("lut3d file=absent.cube"), "absent.cube");
  std::filesystem::remove_all(folder);
}

TEST_CASE("Lookups refuse what has no meaning", "[lookup]") {
  const Node grey = Graph().input(Format::u8x1);
  CHECK_REFUSED(Lut({}), "lut: give table or file");
  CHECK_REFUSED(parse_pipeline("lut table=1"), "2 to 65536 entries, not 1");
  CHECK_REFUSED(parse_pipeline("lut table=1,2;1,2,3"), "one length, not 2 and 3");
  CHECK_REFUSED(grey | parse_pipeline("lut table=1,2;1,2;1,2"), "3 curves, but the image is u8x1");
  CHECK_REFUSED(Lut3d({.table = std::vector<float>(25)}), "not 25 numbers");
  CHECK_REFUSED(Lut3d({.table = std::vector<float>(24, NAN)}), "must be finite");
  CHECK_REFUSED(grey | Lut3d({.table = std::vector<float>(24)}), "needs red, green and blue");
}

}  // namespace
}  // namespace texflow::test::lookups
