#include <array>
#include <texflow/texflow.hpp>

namespace tf = texflow;

int main() {
  const std::array<std::uint8_t, 5> spike{0, 0, 200, 0, 0};
  const tf::View source = tf::View::host(spike.data(), {5, 1}, tf::Format::u8x1);
  const tf::Image blurred = tf::apply(source, tf::Separable({.x = {1, 2, 1}, .normalize = true}));
  const auto* row = blurred.row<std::uint8_t>(0);
  if (row[1] != 50 || row[2] != 100) return 1;

  // An error keeps its type on the way out of a shared library.
  try {
    tf::parse_pipeline("no_such_stage");
  } catch (const tf::Error&) {
    return 0;
  }
  return 1;
}
