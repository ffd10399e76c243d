#include "runtime/planner/pass.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/core/numbers.hpp"

namespace texflow::planner {
namespace {

using kernel::Rows;

void widen_rows(Rows& rows, Rows more) {
  rows = rows.count() == 0 ? more : Rows{std::min(rows.top, more.top), std::max(rows.bottom, more.bottom)};
}

/// Never empty.
Rows rows_within(Rows rows, int height) {
  const int top = std::clamp(rows.top, 0, height - 1);
  return {top, std::clamp(rows.bottom, top + 1, height)};
}

/// Of the largest image in each band, and of every input and output.
std::uint64_t strip_bytes(const Pass& pass, int strip) {
  const std::vector<Rows> rows = pass.rows_in(strip);
  std::map<int, std::uint64_t> by_band;
  std::uint64_t inputs = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint64_t bytes = row_bytes(pass.images[i].size, pass.graph.vertices[i].format) * rows[i].count();
    if (pass.graph.vertices[i].inputs.empty()) inputs += bytes;
    by_band[pass.images[i].band] = std::max(by_band[pass.images[i].band], bytes);
  }
  std::uint64_t bands = 0;
  for (const auto& [band, bytes] : by_band) bands += bytes;
  return std::max(inputs, bands);
}

}  // namespace

int Pass::shared_height(int output) const {
  const int vertex = graph.outputs[output];
  return images[images[vertex].footprint.join ? graph.vertices[vertex].inputs.front() : vertex].size.height;
}

Rows Pass::share(int output, int strip) const {
  const std::int64_t height = shared_height(output);
  return {static_cast<int>(height * strip / strips), static_cast<int>(height * (strip + 1) / strips)};
}

std::vector<Rows> Pass::rows_in(int strip) const {
  std::vector<Rows> needs(images.size());
  std::vector<Rows> bands(images.size());
  std::vector<int> periods(images.size(), 1);
  for (int output = 0; output < std::ssize(graph.outputs); ++output) {
    const int height = shared_height(output);
    widen_rows(needs[graph.outputs[output]], rows_within(share(output, strip), height));
  }
  for (auto index = std::ssize(images) - 1; index >= 0; --index) {
    const auto& [vertex, size, footprint, band, in_one_piece, place] = images[index];
    const Rows need = needs[index];
    widen_rows(bands[band], in_one_piece || footprint.join ? Rows{0, size.height} : need);
    periods[band] =
        static_cast<int>(std::min(std::lcm<std::int64_t>(periods[band], footprint.period), std::int64_t{size.height}));
    const Rows read =
        footprint.source ? footprint.source(need) : Rows{need.top - footprint.reach, need.bottom + footprint.reach};
    for (const int input : graph.vertices[index].inputs)
      widen_rows(needs[input], rows_within(read, images[input].size.height));
  }
  std::vector<Rows> rows;
  rows.reserve(images.size());
  for (const Image& image : images) {
    const Rows band = bands[image.band];
    rows.push_back({band.top - band.top % periods[image.band], band.bottom});
  }
  return rows;
}

// Pads and boxes are at their worst at the ends.
std::uint64_t Pass::usual_strip_bytes() const {
  return std::max({strip_bytes(*this, 0), strip_bytes(*this, strips / 2), strip_bytes(*this, strips - 1)});
}

}  // namespace texflow::planner
