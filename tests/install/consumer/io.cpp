#include <texflow/io.hpp>

namespace tf = texflow;

int main() {
  tf::Image image({1, 1}, tf::Format::u16x1);
  *image.row<std::uint16_t>(0) = 40000;
  tf::save("pixel.png", image);
  return *tf::load("pixel.png").row<std::uint16_t>(0) == 40000 ? 0 : 1;
}
