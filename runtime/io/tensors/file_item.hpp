#pragma once

#include <texflow/io/tensors.hpp>

namespace texflow::io {

/// One file on its way to a tensor.
struct FileItem {
  ByteSpan file;
  int index = 0;
  Size size;                   ///< Upright.
  bool for_nvjpeg = false;     ///< As far as is known yet.
  Image image;                 ///< If a core decoded it.
  std::optional<View> pixels;  ///< What the pipeline reads.
  std::vector<Setting> settings;
  std::vector<Loss> losses;
  std::optional<Error> error;
};

/// Calls `work`, whose failure is then the item's alone.
template <class Work>
void keeping_error(FileItem& item, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    item.error = error;
  } catch (const std::bad_alloc&) {
    item.error.emplace(ErrorKind::out_of_memory, "out of host memory");
  }
}

}  // namespace texflow::io
