#pragma once

#include <texflow/device.hpp>
#include <texflow/graph.hpp>

namespace texflow::bench {

/// One to three stages, the image that they run on, and roughly what a good algorithm would have to do.
struct RandomChain {
  std::string name;  ///< The draw's number and the pipeline's text.
  Filter filter;
  Size size;
  Format format = Format::u8x1;
  Format result = Format::u8x1;
  bool unaligned = false;
  int launches = 0;
  double bytes = 0;
  double operations = 0;
};

/// The same number always gives the same chain. Its image has from half to twice the usual pixels.
RandomChain random_chain(int draw, double usual_pixels, const Device& device);

}  // namespace texflow::bench
