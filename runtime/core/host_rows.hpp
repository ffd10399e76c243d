// Rows of views, and their pixels in host memory.
#pragma once

#include <texflow/view.hpp>

namespace texflow {

inline View rows_of(const View& view, int top, int count) { return view.roi({0, top, view.size().width, count}); }

/// Of a planar view, that of its first plane.
inline std::byte* host_row(const View& view, int y) {
  return static_cast<std::byte*>(view.handle()) + view.offset() + view.pitch() * y;
}

/// Between host views of one size and format. Either may be planar.
void copy_host_pixels(const View& from, const View& to);

}  // namespace texflow
