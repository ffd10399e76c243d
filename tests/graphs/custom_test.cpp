#include <fmt/core.h>

#include <filesystem>
#include <random>
#include <texflow/texflow.hpp>

#include "runtime/backend/cuda/compiler.hpp"
#include "runtime/backend/opencl/build_log.hpp"
#include "runtime/system/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

/// The message of NVRTC's error, or "no error". Nothing where there is no NVRTC.
std::optional<std::string> nvrtc_verdict([[maybe_unused]] const Filter& filter, [[maybe_unused]] Format format) {
#if TEXFLOW_HAS_CUDA
  if (backend::cuda::compiler_problem(90).empty()) {
    const auto kernel = compile(filter, format, described_device(cuda_card())).explain({{64, 64}}).kernels.front();
    return error_of([&] { backend::cuda::compile_cubin(kernel.name, kernel.source, 90); });
  }
#endif
  return std::nullopt;
}

/// Each expression gives one row of the result, from `p`, whose channels are 0.25, 0.5, 2 and 3.
struct Expression {
  const char* text;
  double (*model)(double v);
};

TEST_CASE("built-in functions take ints, floats and Pixels on every backend", "[run]") {
  const std::vector<Expression> expressions{
      {"min(p, 1) + max(0.3, p) + min(2, 0.5) + max(7, 2) / 2",
       [](double v) { return std::min(v, 1.0) + std::max(0.3, v) + 3.5; }},
      {"clamp(p, 0.4, 2) + clamp(p.x, 0, 1) + clamp(9, 0, 5) % 3",
       [](double v) { return std::clamp(v, 0.4, 2.0) + 2.25; }},
      {"mix(p, 1, 0.25) + mix(0, 2, p) + mix(1, 3, 0.5)", [](double v) { return 0.75 * v + 0.25 + 2 * v + 2; }},
      {"abs(-p) + floor(p) + ceil(p) + rint(p) + abs(-2)",
       [](double v) { return v + std::floor(v) + std::ceil(v) + std::rint(v) + 2; }},
      {"sqrt(p) + exp(-p) + exp2(p) + sqrt(4)",
       [](double v) { return std::sqrt(v) + std::exp(-v) + std::exp2(v) + 2; }},
      {"log(p) + log2(p) + pow(p, 2) + pow(2, 1e-1)",
       [](double v) { return std::log(v) + std::log2(v) + v * v + std::pow(2, 0.1); }},
      {"sin(p) + cos(p) + tan(p) + tanh(p) + sin(1)",
       [](double v) { return std::sin(v) + std::cos(v) + std::tan(v) + std::tanh(v) + std::sin(1); }},
      {"atan2(p, 2) + fmod(p, .75) + channel(p, 0x2)",
       [](double v) { return std::atan2(v, 2) + std::fmod(v, 0.75) + 2; }},
      {"splat(WIDTH + CHANNELS + WHITE) + p", [](double v) { return v + 8; }}};
  const cv::Scalar channels(0.25, 0.5, 2, 3);
  const cv::Mat image(static_cast<int>(expressions.size()), 3, CV_32FC4, channels);
  cv::Mat wanted = image.clone();
  std::string source = "Pixel stage(int y, Pixel p) {\n";
  for (int row = 0; const auto& [text, model] : expressions) {
    source += fmt::format("if (y == {}) return {};\n", row, text);
    wanted.row(row++) = cv::Scalar(model(channels[0]), model(channels[1]), model(channels[2]), model(channels[3]));
  }
  const Custom filter({.source = source + "return p; }"});
  for (const Device& device : devices()) CHECK(mismatch(to_mat(apply(view_of(image), filter, device)), wanted) == "");
  CHECK(nvrtc_verdict(filter, Format::f32x4).value_or("no error") == "no error");
}

TEST_CASE("a user's names and comments cannot disturb the generated source", "[run]") {
  // Words of the dialect, of generated code, of OpenCL C and of C++; and one stage twice in a kernel.
  const Custom filter({.source =
                           "\xef\xbb\xbf// $pixel \"#define\" \xc3\xa9 \\\r\n"
                           "float half(void) { return 0.5; } /* } */\r\n"
                           "float read(float args, float image0) { return args + image0; }\n"
                           "Pixel pixel(Pixel class, float CONTEXT) { return class + CONTEXT; }\n"
                           "Pixel stage(Pixel local, float tables = 1/4, int U8 = 2, float new[2] = {1, -.5f,}) {\n"
                           "  float THREADS = read(tables, U8), v0_read = new[0] + new[1], width = half();\n"
                           "  return pixel(local, THREADS + v0_read + width);\n"
                           "} // no new line \\",
                       .file = "a \"$b\\ ?\?/\n\xff.cl"});
  const cv::Mat image = picture({9, 4}, Format::f32x1);
  for (const Device& device : devices()) {
    CHECK(mismatch(to_mat(apply(view_of(image), filter | filter, device)), image + 6.5) == "");
  }
  CHECK(nvrtc_verdict(filter | filter, Format::f32x1).value_or("no error") == "no error");
}

TEST_CASE("a compiler's error names the user's file and line", "[run]") {
  const Custom filter(
      {.source =
           "/* Two\nlines. */\nPixel stage(Image a,\n float k =\n 2) {\n\n  return max(at(a, 0, 0), misspelt);\n}",
       .file = "stages/my stage.cl"});
  const cv::Mat image = picture({9, 4}, Format::u8x1);
  for (const Device& device : devices()) {
    const std::string message = error_of([&] { apply(view_of(image), Gain({.gain = 2}) | filter, device); });
    CHECK_HAS(message, device.info().api == Api::cuda ? "stages/my stage.cl(7)" : "stages/my stage.cl:7:");
    CHECK_HAS(message, "misspelt");
  }
  if (const auto verdict = nvrtc_verdict(filter, Format::u8x1)) CHECK_HAS(*verdict, "stages/my stage.cl(7)");
}

TEST_CASE("a log that counts the whole kernel's lines gets the user's", "[planning]") {
  CHECK(backend::opencl::with_named_lines("<kernel>:1:2: a\n<kernel>:4:55: b <kernel>: c",
                                          "first\n#line 6 \"my\\044.cl\"\nsixth\nseventh\n#line 1 \"generated\"\n") ==
        "<kernel>:1:2: a\nmy$.cl:7:55: b <kernel>: c");
}

TEST_CASE("a source that did not compile is not compiled again", "[planning]") {
  int attempts = 0;
  backend::Abilities card = cuda_card();
  card.info.driver = "refuses everything";
  const Device device = described_device(card, [&](const std::string&, const std::string&) -> std::string {
    ++attempts;
    throw Error(ErrorKind::compilation, "line 3 is wrong");
  });
  const Custom filter({.source = "Pixel stage(Pixel p) { return q; }"});
  for (const Size size : {Size{64, 4}, Size{64, 8}}) {
    CHECK_REFUSED(apply(Image(size, Format::u8x1), filter, device), "line 3 is wrong");
  }
  CHECK(attempts == 1);
}

TEST_CASE("mistakes that need no compiler are refused at once, with their line", "[planning]") {
  const std::vector<std::pair<const char*, const char*>> mistakes{
      {"// nothing", "1: it needs a function named stage"},
      {"\n#include \"x.h\"", "2: there is no preprocessor"},
      {"\n%:define A", "2: %: has no meaning"},
      {"Pixel stage(Pixel p) {\n return $pixel; }", "2: $ may stand only in a comment"},
      {"Pixel stage(Pixel p) { return p \xe2\x88\x92 1; }", "1: the byte 0xe2"},
      {"Pixel stage(Pixel p) { _Pragma(1) }", "1: a name must start with a letter"},
      {"Pixel stage(Pixel p) { return p; }\n/* open", "2: this comment never ends"},
      {"Pixel stage(Pixel p) { return p; }\n}", "2: this } closes nothing"},
      {"Pixel stage(Pixel p) {\n return p;", "1: this { is never closed"},
      {"Pixel stage(Pixel p) { return (p;\n}", "2: this } meets the open ( of line 1"},
      {"Pixel stage(Pixel p) { return p; }\nint more;", "2: nothing may follow"},
      {"const float k = 1;", "1: expected a function"},
      {"float f(float v);", "1: f needs a body"},
      {"float stage(Pixel p) { return 0; }", "1: stage must return a Pixel"},
      {"Pixel stage(Pixel p) { p = p * 2; }", "1: stage never returns its Pixel"},
      {"Pixel stage(Pixel p) { return stage(p); }", "1: no function \"stage\" is built in or defined above"},
      {"Pixel stage(Pixel p) {\n return sqr(p); }",
       "2: no function \"sqr\" is built in or defined above; did you mean \"sqrt\"?"},
      {"Pixel stage(Pixel p) { return clamp(clamp(clamp(clamp(clamp(max(p)))))); }", "1: max is nested too deeply"},
      {"Pixel stage(Pixel p) { return p.zyxw; }", "1: after a point comes one of"},
      {"Pixel stage(Pixel p) { return p * float(2); }", "1: float is a type"},
      {"Pixel stage(int x, int y) { return splat(x); }", "1: stage needs a Pixel or an Image"},
      {"Pixel stage(Pixel p, bool b) { return p; }", "1: an argument of stage is"},
      {"Pixel stage(Pixel p, float p) { return p; }", "1: stage has two arguments named p"},
      {"Pixel stage(Pixel p, float size) { return p; }", "1: size is an option of every custom stage"},
      {"Pixel stage(Pixel p, float k[999]) { return p; }", "1: an array holds 1 to 256 floats"},
      {"Pixel stage(Pixel p, float k = two) { return p; }", "1: expected a number"}};
  for (const auto& mistake : mistakes) {
    CHECK_REFUSED(Custom({.source = mistake.first, .file = "f.cl"}), std::string("custom: f.cl:") + mistake.second);
  }
}

TEST_CASE("a custom stage checks its options", "[planning]") {
  const std::string source = "Pixel stage(Pixel p, float amount, int n = 1, float m[2] = {1, 2}) { return p; }";
  const auto with = [&](std::map<std::string, Numbers> values) {
    values.try_emplace("amount", 1);
    return Custom({.source = source, .parameters = values});
  };
  CHECK_REFUSED(Custom({}), "it needs a file or a source");
  CHECK_REFUSED(Custom({.file = "absent.cl"}), "absent.cl");
  CHECK_REFUSED(Custom({.source = source}), "the parameter amount needs a value");
  CHECK_REFUSED(Custom({.source = source, .channels = 5}), "channels must be 1 to 4");
  CHECK_REFUSED(with({{"amuont", 1}}), "no parameter \"amuont\"; did you mean \"amount\"?");
  CHECK_REFUSED(with({{"m", 1}}), "m takes 2 numbers, not 1");
  CHECK_REFUSED(with({{"n", 1.5}}), "n must be an int, not 1.5");
  CHECK_REFUSED(with({{"amount", 1e39}}), "amount must be a finite float");
  const Custom resized({.source = "Pixel stage(Pixel p) { return p; }", .size = {3, 3}});
  CHECK_REFUSED(compile(resized, Format::u8x1, described_device(cuda_card())).output_size({4, 4}),
                "input 0 is a Pixel, so it must be 3x3 like the result, not 4x4");
}

TEST_CASE("mutated sources are translated or refused", "[planning]") {
  const std::string seed =
      "float f(void) { return 1e-3; } // c\n"
      "Pixel stage(int x, Image a, const float m[2] = {1, 2.f}, int n = 3) { return at(a, x, f()).x; }";
  constexpr std::string_view alphabet = "(){}[],;=./* \nxf1";
  std::mt19937 random(3);
  int translated = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string mutant = seed;
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % (mutant.size() + 1);
      const std::size_t removed = random() % 8;
      mutant.replace(at, removed, 1, alphabet[random() % alphabet.size()]);
    }
    const std::string message = error_of([&] { return Custom({.source = mutant}); });
    translated += message == "no error" ? 1 : 0;
    if (message != "no error" && !message.starts_with("custom: ")) FAIL(mutant << '\n' << message);
  }
  CHECK(translated > 0);
}

TEST_CASE("pipeline text loads a stage from beside it, and sets its parameters", "[run]") {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("texflow-custom-{}", std::random_device()());
  replace_file(folder / "shift.cl",
               "Pixel stage(int x, int y, Image a, int Step) { return max(at(a, x - Step, y), at(a, x, y)); }");
  const Filter filter = parse_pipeline("custom file=shift.cl Step=2 border=wrap times=2", {.directory = folder});
  std::filesystem::remove_all(folder);
  const cv::Mat image = (cv::Mat_<std::uint8_t>(1, 7) << 0, 0, 0, 0, 9, 0, 0);
  const cv::Mat wanted = (cv::Mat_<std::uint8_t>(1, 7) << 0, 9, 0, 0, 9, 0, 9);
  for (const Device& device : devices()) {
    CHECK_SAME(to_mat(apply(view_of(image), filter, device)), wanted);
  }
}

}  // namespace
}  // namespace texflow::test
