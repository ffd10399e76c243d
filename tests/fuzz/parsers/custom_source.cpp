#include "filters/families/custom/translation.hpp"
#include "tests/fuzz/parser.hpp"

namespace texflow::fuzz {
namespace {

bool accepts_custom_source(std::string_view input) {
  custom::Translation translation;
  if (!succeeds([&] { translation = custom::translate({"name", input}); })) return false;
  const std::string_view all = translation.text;
  const std::size_t start = all.find('\n', all.find("#line 1 \"name\""));
  const std::string_view own = all.substr(start, all.rfind("#line") - start);
  promise(own.find_first_of("#\"'\\") == std::string_view::npos && own.find("//") == std::string_view::npos &&
              own.find("/*") == std::string_view::npos,
          "the user's part holds no directive, string or comment");
  promise(!translation.read_anywhere.empty(), "a stage has an input");
  return true;
}

}  // namespace

Parser custom_source() {
  return {
      "custom",
      accepts_custom_source,
      {"Pixel stage(Pixel p, float k = 0.5f, int n = -2) { return pow(p / WHITE, k) * n; } // note\n",
       "float twice(float v) { return 2e+0 * v; }\n/* note */ void idle(void) {}\n"
       "Pixel stage(int x, int y, const Image src, float m[2] = {1, .5}) {\n"
       "  for (int i = 0; i < 2; ++i) if (m[i] > 0) return sample(src, twice(x), clamp(y, 0, HEIGHT));\n"
       "  return at(src, x, y).x * pixel(1, 1, 1, 1);\n}\n"},
      {"(",  ")",  "{", "}", "[",  "]",     ",",      ";",    ".",      "=",      " ",      "\n",    "#",       "/*",
       "*/", "//", "%", ":", "1e", "void ", "float ", "int ", "Pixel ", "Image ", "const ", "stage", "return ", "min("},
      1000};
}

}  // namespace texflow::fuzz
