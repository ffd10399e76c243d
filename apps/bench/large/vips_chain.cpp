// Blurs and resizes a file with libvips, whose own command would put a file between the two steps. With a gap of 0 it
// resizes by Lanczos alone, as texflow does. After a blur that is also its fastest way.
#include <cstdio>
#include <cstdlib>

extern "C" {
struct VipsImage;
int vips_init(const char* program);
VipsImage* vips_image_new_from_file(const char* name, ...);
int vips_gaussblur(VipsImage* in, VipsImage** out, double sigma, ...);
int vips_resize(VipsImage* in, VipsImage** out, double scale, ...);
int vips_image_write_to_file(VipsImage* image, const char* name, ...);
const char* vips_error_buffer();
}

int main(int count, char** words) {
  if (count != 5) {
    std::fputs("usage: texflow-bench-vips INPUT[OPTIONS] OUTPUT[OPTIONS] SIGMA SCALE\n", stderr);
    return 2;
  }
  VipsImage* image = vips_init(words[0]) == 0 ? vips_image_new_from_file(words[1], nullptr) : nullptr;
  if (image != nullptr && vips_gaussblur(image, &image, std::strtod(words[3], nullptr), nullptr) == 0 &&
      vips_resize(image, &image, std::strtod(words[4], nullptr), "gap", 0.0, nullptr) == 0 &&
      vips_image_write_to_file(image, words[2], nullptr) == 0) {
    return 0;
  }
  std::fputs(vips_error_buffer(), stderr);
  return 1;
}
