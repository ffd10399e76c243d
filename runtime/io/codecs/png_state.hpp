// Errors are thrown through libpng, as its own `longjmp` would pass: it frees all its memory with its state.
#pragma once

#include <png.h>

#include "runtime/io/containers/account.hpp"

namespace texflow::io {

struct PngState {
  explicit PngState(bool for_reading) : reading(for_reading) {
    const auto quiet = [](png_structp, png_const_charp) {};
    if (reading) {
      const auto raise = [](png_structp, png_const_charp text) { fail_damaged(FileFormat::png, text); };
      png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, raise, quiet);
    } else {
      const auto raise = [](png_structp, png_const_charp text) {
        fail(ErrorKind::file, "cannot encode PNG: {}", text);
      };
      png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, raise, quiet);
    }
    if (png == nullptr) throw std::bad_alloc();
    info = png_create_info_struct(png);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_benign_errors(png, 1);
  }
  ~PngState() { reading ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }
  PngState(const PngState&) = delete;
  PngState& operator=(const PngState&) = delete;

  bool reading;
  png_structp png = nullptr;
  png_infop info = nullptr;
};

}  // namespace texflow::io
