#include <fmt/format.h>
#include <unistd.h>

#include <texflow/texflow.hpp>

#include "filters/faces/text/script.hpp"
#include "filters/families/lookup/cube_file.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/system/encoding.hpp"
#include "runtime/system/files.hpp"
#include "tests/support/catch.hpp"

namespace texflow::test {
namespace {

namespace fs = std::filesystem;

std::string cleaned(std::string_view pipeline, const fs::path& directory = {}) {
  return text::to_text(text::read_script(pipeline, directory));
}

template <class Type>
Type value_of(std::string_view given) {
  return text::Value<Type>::parse(given, {});
}

struct FlowFolder {
  fs::path path = fs::temp_directory_path() / ("texflow-text-" + std::to_string(getpid()));
  ~FlowFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

std::string with_each(char from, std::string_view to, std::string_view original) {
  std::string result;
  for (const char c : original) result += c == from ? std::string(to) : std::string(1, c);
  return result;
}

// The text as editors and shells save it. It is ASCII.
std::vector<std::string> saved_forms(const std::string& clean) {
  const std::string windows = with_each('\n', "\r\n", clean);
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  std::string upper;
  for (const char c : windows) {
    little += {c, '\0'};
    big += {'\0', c};
    upper += static_cast<char>(std::toupper(c));
  }
  return {windows,
          "\xEF\xBB\xBF" + clean,
          little,
          big,
          upper,
          with_each('\n', "\r", clean),
          with_each(' ', " \t ", clean),
          with_each('\n', " \n\n\t", clean),
          clean.substr(0, clean.size() - 1)};
}

}  // namespace

TEST_CASE("a value may be in single quotes, as in Python") {
  const FlowFolder folder;
  for (const char* name : {"my look.cube", "'tis.cube", "'n'.cube"}) {
    replace_file(folder.path / name, "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
  }
  replace_file(folder.path / "my look.flow", "flip direction='vertical'");
  CHECK(cleaned("lut file='my look.cube'|flip", folder.path) ==
        cleaned("lut file=\"my look.cube\" | flip", folder.path));
  CHECK(cleaned("@'my look.flow'", folder.path) == "flip direction=vertical");
  CHECK_NOTHROW(cleaned("lut file='tis.cube | lut file='n'.cube", folder.path));
  CHECK_REFUSED(cleaned("lut file=my look.cube", folder.path), "goes in straight quotes");
}

TEST_CASE("a pipeline file and a .cube file mean the same however they were saved") {
  const FlowFolder folder;
  for (const std::string& form : saved_forms("version 1\n# Soft.\ngaussian sigma=2 times=3\noutput strip=all\n")) {
    INFO(form);
    replace_file(folder.path / "saved.flow", form);
    const text::ParsedScript script = text::read_script("@saved.flow", folder.path);
    CHECK(text::to_text(script) == "gaussian sigma=2 times=3");
    CHECK(script.output.strip == OutputSettings::Strip::all);
  }
  for (const std::string& form : saved_forms("lut_1d_size 2\n# Dim.\ndomain_max 1 2 3\n0 0 0\n0.5 25e-2 1\n")) {
    INFO(form);
    const lookup::CubeTable curves = lookup::parse_cube(form, "saved.cube").curves;
    CHECK(curves.triples == std::vector<float>{0, 0, 0, 0.5, 0.25, 1});
    CHECK(curves.domain.high == std::array{1.0, 2.0, 3.0});
  }
}

TEST_CASE("a .cube file for video's range takes and gives the full one") {
  const std::string rows = fmt::format("LUT_1D_SIZE 2\n{0} {0} {0}\n{1} {1} {1}\n", 64 / 1023.0, 940 / 1023.0);
  const lookup::CubeTable gives = lookup::parse_cube("LUT_OUT_VIDEO_RANGE\n" + rows, "").curves;
  CHECK(gives.domain == lookup::Domain{});
  CHECK(std::abs(gives.triples.front()) + std::abs(gives.triples.back() - 1) < 1e-6);
  const lookup::Domain takes = lookup::parse_cube("LUT_IN_VIDEO_RANGE\n" + rows, "").curves.domain;
  CHECK(std::abs(-takes.low[0] / (takes.high[0] - takes.low[0]) - 64 / 1023.0) < 1e-9);
  CHECK(std::abs((1 - takes.low[2]) / (takes.high[2] - takes.low[2]) - 940 / 1023.0) < 1e-9);
}

TEST_CASE("a comment in a stage's source ends with any kind of line") {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    CHECK(error_of([&] { Custom({.source = "// Plain." + end + "Pixel stage(Pixel p) { return p; }"}); }) ==
          "no error");
  }
}

TEST_CASE("UTF-16 becomes UTF-8, unless it is damaged") {
  CHECK(decoded_text({"\xFF\xFE\xE9\0\xAC\x20\x3D\xD8\x00\xDE", 10}, "") == "\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80");
  CHECK(decoded_text("caf\xE9", "") == "caf\xE9");
  CHECK_REFUSED(decoded_text({"\xFF\xFEx\0y", 5}, "cut"), "cut is UTF-16, and damaged at byte 4");
  CHECK_REFUSED(decoded_text({"\xFF\xFE\x3D\xD8x\0", 6}, "half"), "half is UTF-16, and damaged at byte 2");
}

TEST_CASE("written text keeps the case of a stage's own names, and blanks within values") {
  const std::string own = R"(custom source="Pixel stage(Pixel p, float k, float K) { return p; }" K=1 k=2)";
  CHECK(cleaned(own + " TO=u8") == own + " to=u8");
  const std::string blank = "custom source=\"Pixel\fstage(Pixel\fp){return\fp;}\"";
  CHECK(cleaned(blank) == blank);
}

TEST_CASE("pipeline text means the same however an editor saved it") {
  const std::string clean = "resize fit=640x480 | gaussian sigma=2 times=3";
  for (const char* variant : {
           "resize fit=640x480|gaussian times=3 sigma=2",
           "\xEF\xBB\xBFresize fit=640x480\r\ngaussian sigma=2 times=3\r\n",
           "resize fit=640x480\rgaussian sigma=2 times=3",
           "RESIZE Fit=640x480 | Gaussian SIGMA=2 Times=3",
           "\n\t resize  fit = 640x480 \t|\n | gaussian\xC2\xA0sigma= 2 times =3 \n\n",
           "# a | comment\nversion 1\nresize fit=\"640x480\" # sigma=9\ngaussian sigma=2 times=3 #",
       }) {
    INFO(variant);
    CHECK(cleaned(variant) == clean);
  }
  CHECK(cleaned("convolve kernel=1, 2 ,1 ; 2,4,2 delta=1") == "convolve kernel=\"1, 2 ,1 ; 2,4,2\" delta=1");
}

TEST_CASE("OpenCV's and Pillow's spellings mean ours") {
  CHECK(cleaned("cv2.GaussianBlur ksize=(5, 3) sigmaX=2") == "gaussian size=5x3 sigma=2");
  CHECK(cleaned("ImageFilter.MedianFilter size=3") == "median size=3");
  CHECK(cleaned("copyMakeBorder margin=1 value=7") == "pad margin=1 border_value=7");
  CHECK(text::parse_choice("gray", "rgb|grey") == 1);
  for (const char* cubic : {"bicubic", "Image.Resampling.BICUBIC", "cv::INTER_CUBIC"}) {
    CHECK(text::parse_choice(cubic, "nearest|linear|cubic") == 2);
  }
  CHECK(text::parse_choice("bilinear", "nearest|linear|cubic") == 1);
  CHECK(value_of<Border>("cv2.BORDER_REFLECT_101") == Border::reflect101);
  CHECK(value_of<Depth>("np.float32") == Depth::f32);
  // Whoever names OpenCV's method expects its arithmetic.
  CHECK(cleaned("resize dsize=8 interpolation=INTER_LINEAR") == "resize size=8 method=INTER_LINEAR like=opencv");
  CHECK(cleaned("resize size=8 resample=BILINEAR") == "resize size=8 method=BILINEAR");
  CHECK_REFUSED(cleaned("gaussian size=3 ksize=5"), "given twice");
}

TEST_CASE("a matrix means the same however it was pasted") {
  for (const char* matrix :
       {"0,-1;\n  -1,5", "0,-1\r\n-1,5", "\n0 -1\n\n# The last row.\n-1\t5", "[[0, -1],\n [-1, 5]]",
        "[[ 0 -1]\n [-1  5]]", "[0 -1; -1 5]", "((0,-1),(-1,5),)", "0 -1; -1 5",
        "0,\xE2\x88\x92"
        "1;\xE2\x88\x92"
        "1,5"}) {
    INFO(matrix);
    CHECK(cleaned(fmt::format("convolve kernel={} delta=1\nflip", matrix)) ==
          "convolve kernel=0,-1;-1,5 delta=1 | flip");
  }
  CHECK(cleaned("affine matrix=1,0,2\n0,1,3") == "affine matrix=1,0,2;0,1,3");
  CHECK_REFUSED(cleaned("convolve kernel=[[1, 2], [3, 4] | flip"), "1:17: this bracket is never closed");
  CHECK_REFUSED(cleaned("gaussian sigma=1\n2"), "expected a number");
}

TEST_CASE("values are read by their type") {
  CHECK(value_of<Size>("640 X 480") == Size{640, 480});
  CHECK(value_of<Size>("5") == Size{5, 5});
  CHECK(value_of<Point>("-1, +2") == Point{-1, 2});
  CHECK(value_of<Margin>("1,2") == Margin{1, 2, 1, 2});
  CHECK(value_of<Margin>("1,2,3,4") == Margin{1, 2, 3, 4});
  CHECK(value_of<double>("1/16") == 0.0625);
  CHECK(value_of<double>("-2.5e1") == -25);
  CHECK(value_of<bool>("Yes"));
  CHECK_FALSE(value_of<bool>("0"));
  CHECK(value_of<Border>("WRAP") == Border::wrap);
  CHECK(value_of<std::vector<std::vector<double>>>("1,2;3,4;") == std::vector<std::vector<double>>{{1, 2}, {3, 4}});
  CHECK(text::Value<Numbers>::parse("1,2", {.unit = 257}).initial() == std::vector<double>{257, 514});

  for (const char* wrong : {"", "nan", "inf", "1/0", "2px", "0x10", "+-1"}) {
    CHECK_REFUSED(value_of<double>(wrong), "expected a number");
  }
  CHECK_REFUSED(value_of<double>("1,5"), "a point for decimals");
  CHECK_REFUSED(value_of<int>("2.5"), "a whole number");
  CHECK_REFUSED(value_of<int>("99999999999"), "out of range");
  CHECK_REFUSED(value_of<Size>("1x2x3"), "640x480");
  CHECK_REFUSED(value_of<Margin>("1,2,3"), "LEFT,TOP,RIGHT,BOTTOM");
}

TEST_CASE("a mistake is pointed at, with the nearest valid name") {
  CHECK(error_of([] { cleaned("resize scale=2\r\ngaussian sigm=2"); }) ==
        "pipeline:2:10: gaussian has no key \"sigm\"; did you mean \"sigma\"?\n"
        "  gaussian sigm=2\n"
        "           ^^^^");
  CHECK_REFUSED(cleaned("gausian sigma=2"), "1:1: there is no stage \"gausian\"; did you mean \"gaussian\"?");
  CHECK_REFUSED(cleaned("resize scale=2 method=lancoz"),
                "1:23: method: \"lancoz\" is not a choice; did you mean \"lanczos\"?");
  CHECK_REFUSED(cleaned("bil"), "did you mean \"bilateral\"?");
  CHECK_REFUSED(cleaned("blur sigma=1"), "there is no stage \"blur\"; choose from gaussian, ");
  CHECK_REFUSED(cleaned("resize longest=800"), "resize has no key \"longest\"; choose from size, ");
  CHECK_REFUSED(cleaned("@thumbnial"), "did you mean \"thumbnail\"?");
  CHECK_REFUSED(cleaned("web"), "is written @web");
  CHECK_REFUSED(cleaned("gaussian sigma=1 resize scale=2"), "1:18: expected key=value, or \"|\"");
  CHECK_REFUSED(cleaned("gaussian sigma= size=3"), "1:10: \"sigma\" has no value");
  CHECK_REFUSED(cleaned("gaussian sigma=1 sigma=2"), "1:18: \"sigma\" is given twice");
  CHECK_REFUSED(cleaned("gaussian sigma=\"1"), "1:16: this quote is never closed");
  CHECK_REFUSED(cleaned("gaussian\nsigma=1"), "2:1: a stage starts with its name");
  CHECK_REFUSED(cleaned("gaussian sigma=1 times=0"), "at least 1");
  CHECK_REFUSED(cleaned("version 2\ngaussian sigma=1"), "version 1");
  CHECK_REFUSED(cleaned("# nothing"), "no stage");
  CHECK_REFUSED(cleaned(std::string("g\0a\0", 4)), "UTF-16");
  // What a filter's constructor refuses is found without an image too.
  CHECK_REFUSED(cleaned("resize scale=2 | gaussian size=4"), "pipeline:1:18: ");
  CHECK(error_of([] { cleaned("\x1b[2J" + std::string(100000, 'a')); }).size() < 1000);
  CHECK_REFUSED(cleaned(std::string(59, 'a') + "\xC3\xA9"), "a...\";");
}

TEST_CASE("a file's own paths resolve beside it, and it cannot include itself") {
  const FlowFolder folder;
  replace_file(folder.path / "my looks/soft.flow", "@parts/blur.flow\n@denoise\n");
  replace_file(folder.path / "my looks/parts/blur.flow", "gaussian sigma=3\n");
  CHECK(cleaned("@my looks/soft.flow", folder.path) == "gaussian sigma=3 | " + cleaned("@denoise"));

  replace_file(folder.path / "a.flow", "@b.flow");
  replace_file(folder.path / "b.flow", "gaussian sigma=1\n@./a.flow");
  CHECK_REFUSED(cleaned("@a.flow", folder.path), "b.flow:2:2: \"./a.flow\" includes itself");
  CHECK_REFUSED(cleaned("@absent.flow", folder.path), "there is no file");
}

TEST_CASE("text beyond the limits is refused") {
  CHECK_REFUSED(cleaned(std::string(limits::text_bytes + 1, ' ')), "limit of 16777216 bytes");
  CHECK_REFUSED(cleaned("gaussian sigma=1 times=600000 | gaussian sigma=1 times=600000"), "limit of 1000000 stages");

  const FlowFolder folder;
  replace_file(folder.path / "0", "#" + std::string(100000, '-'));
  for (int i = 1; i <= 30; ++i) {
    const auto line = '@' + std::to_string(i - 1) + '\n';
    replace_file(folder.path / std::to_string(i), line + line);
  }
  CHECK_REFUSED(cleaned("@30", folder.path), "limit of 16777216 bytes");
}

TEST_CASE("the ready pipelines are valid, and those for the web drop the location") {
  CHECK(ready_pipelines().size() >= 4);
  for (const auto& ready : ready_pipelines()) {
    INFO(ready.name);
    const auto script = text::read_script('@' + ready.name);
    const bool for_web = ready.name == "web" || ready.name == "thumbnail";
    CHECK(script.output.srgb == for_web);
    CHECK((script.output.strip == OutputSettings::Strip::location) == for_web);
  }
}

}  // namespace texflow::test
