// Host memory that passes between the library and NumPy.
#pragma once

#include <nanobind/ndarray.h>

#include "apps/python/native/binding.hpp"

namespace texflow::python {

using Bytes = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// With interleaved channels.
Image packed_copy(const View& view);
/// Gives its pixels as bytes that NumPy can take without a copy, its dtype and its shape.
nb::tuple handed_over(const Image& image);

}  // namespace texflow::python
