// The common filters on a photo's size, in six formats, beside both of NVIDIA's libraries.
#include <fmt/format.h>

#include "apps/bench/cells/operations.hpp"
#include "apps/bench/cells/pillow.hpp"
#include "apps/bench/cells/warps.hpp"
#include "apps/bench/cells/windows.hpp"
#include "apps/bench/measure/contenders.hpp"

namespace texflow::bench::six_formats {
namespace {

using enum Resize::Method;

constexpr Size photo{3264, 2448};

Size scaled_to(int width) { return {width, (width * photo.height + photo.width / 2) / photo.width}; }

void add_cells(std::vector<Cell>& cells, Format format) {
  const Input input{photo, format};
  const auto add = [&](const std::string& name, Operation operation) {
    if (format == Format::u16x1 || format == Format::f32x3) operation.npp_routes.clear();
    cells.push_back({name, std::move(operation), {input}});
  };
  for (const int side : {5, 15}) add(fmt::format("gaussian {}", side), gaussian(side, format));
  add("box 7", box_of(7, input));
  // OpenCV has none for the others, to check against.
  if (format != Format::u8x4 && format != Format::u16x1) add("bilateral 5", bilateral(5, format));
  add("median 3", median_of(3, input));
  add("erode 5", morphology_of(cv::MORPH_ERODE, Shape::rect, 5, input));
  add("nearest to 1920", resize(nearest, scaled_to(1920), format));
  add("linear to 1920", resize(linear, scaled_to(1920), format));
  add("linear to 640", resize(linear, scaled_to(640), format));
  add("area to 1000", resize(area, scaled_to(1000), format));
  add("antialiased linear to 299", pillow_resize(linear, scaled_to(299), format));
  add("antialiased lanczos to 1024", pillow_resize(lanczos, scaled_to(1024), format));
  const cv::Mat turn = cv::getRotationMatrix2D({photo.width / 2.0F, photo.height / 2.0F}, 30, 1);
  add("affine 30°", matrix_warp(turn, Interpolation::linear, format));
}

void run_formats(const Options& options, Results& results) {
  using enum Format;
  std::vector<Cell> cells;
  for (const Format format : {u8x1, u8x3, u8x4, u16x1, f32x1, f32x3}) add_cells(cells, format);
  run_beside_peers(cells, options, results);
}

const Registration suite({"formats", "Common filters in six formats, beside NPP and CV-CUDA", run_formats});

}  // namespace
}  // namespace texflow::bench::six_formats
