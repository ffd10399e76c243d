// Work beyond the limits is refused before it takes much memory or time. A child process runs it under a cap.
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <regex>
#include <texflow/texflow.hpp>

#include "filters/faces/text/catalog.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/graph/description.hpp"
#include "tests/runtime/surroundings.hpp"
#include "tests/support/described_device.hpp"

namespace texflow::test {
namespace {

/// Beyond what the process has now, since sanitizers reserve terabytes.
void cap_memory(std::size_t bytes) {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit cap{pages * sysconf(_SC_PAGESIZE) + bytes, RLIM_INFINITY};
  REQUIRE(setrlimit(RLIMIT_AS, &cap) == 0);
}

PlanReport planned(const Filter& filter, Size size = {64, 48}) {
  static const Device card = described_device(cuda_card());
  return compile(filter, Format::u8x3, card, {.use_records = false}).explain({size});
}

PlanReport planned(const std::string& text, Size size = {64, 48}) {
  return planned(parse_pipeline(text, {.directory = TEXFLOW_ROOT}), size);
}

std::string joined(const std::string& part, const std::string& separator, int count) {
  std::string text = part;
  for (int more = 1; more < count; ++more) text += separator + part;
  return text;
}

void check_windows() {
  const auto check = [](const std::string& start, const std::string& largest, const std::string& beyond,
                        const std::string& limit) {
    INFO(start << beyond.substr(0, 20));
    CHECK(error_of([&] { planned(start + largest); }) == "no error");
    CHECK_REFUSED(planned(start + beyond), limit);
  };
  check("gaussian size=", "65535", "65537", "limit of 65535 taps");
  check("gaussian sigma=", "10922", "10923", "limit of 65535 taps");
  check("unsharp sigma=", "8191", "10923", "limit of 65535 taps");
  check("separable x=", joined("1", ",", 65535), joined("1", ",", 65536), "limit of 65535");
  check("bilateral sigma_color=9 sigma_space=9 diameter=", "1023", "1024", "limit of a diameter of 1023");
  check("guided eps=9 radius=", "2047", "2048", "limit of 2047");
  check("median size=", "255", "257", "limit of 255");
  check("erode shape=ellipse size=", "1153", "1157", "limit of 1048576");
  check("lut table=", joined("1", ",", 65536), joined("1", ",", 65537), "65536");
  for (const std::string name : {"box", "erode", "dilate", "open", "close"}) {
    check(name + " size=", "4095", "4096", "limit of 4095");
  }
  CHECK_NOTHROW(planned(Convolve({.kernel = std::vector(1024, std::vector(1024, 1.0))})));
  CHECK_REFUSED(Convolve({.kernel = std::vector(1025, std::vector(1024, 1.0))}), "limit of 1048576 taps");
}

void check_sizes() {
  for (const text::StageDeclaration& stage : text::catalog()) {
    INFO(stage.example);
    CHECK_REFUSED(planned(stage.example, {1, 2'000'000'000}), "limit of 67108864 pixels a side");
    CHECK_REFUSED(planned(stage.example, {70'000, 70'000}), "limit of 4294967296 pixels");
  }
  CHECK_REFUSED(planned("resize scale=1e9", {2, 2}), "limit of 67108864 pixels");
  CHECK_REFUSED(planned("resize scale=1e6", {2, 2}), "limit of 4294967296 pixels");
  CHECK_REFUSED(planned(joined("resize scale=10", "|", 99), {2, 2}), "limit of 4294967296 pixels");
  CHECK_REFUSED(planned("pad margin=40000"), "limit of 4294967296 pixels");
  CHECK_REFUSED(planned("rotate degrees=45 expand=true", {1, 1'000'000}), "limit of 4294967296 pixels");
  CHECK_REFUSED(planned("rotate degrees=1 snap=true", {1, 524'289}), "limit of 524288");
  CHECK_REFUSED(planned("resize size=60000000x1"), "resize: the plan's weights and tables are beyond the limit");
  CHECK_REFUSED(planned("resize size=100x1", {60'000'000, 1}), "resize: the plan's weights and tables");
}

/// Whether the stage takes the value or refuses it, it must not run out of memory or time on the way.
void check_huge_values() {
  for (const text::StageDeclaration& stage : text::catalog()) {
    for (const text::KeyDeclaration& key : stage.keys) {
      const std::string others = std::regex_replace(stage.example, std::regex(' ' + key.name + R"(=[^ "]+)"), "");
      for (const char* value : {"2147483647", "-2147483648", "67108863", "67108863x1", "1x67108863", "1e300"}) {
        for (const std::string& start : {stage.name, others}) {
          const std::string text = fmt::format("{} {}={}", start, key.name, value);
          INFO(text);
          CHECK(error_of([&] { planned(text); }).find("no host memory") == std::string::npos);
        }
      }
    }
  }
}

void check_stages() {
  const Filter blur = Gaussian({.sigma = 1});
  CHECK_REFUSED(blur.times(-1), "negative");
  const auto add_to_graph = [](const Filter& filter) { return Graph().input(Format::u8x1) | filter; };
  CHECK(error_of([&] { add_to_graph(Gain({}).times(1000).times(1000)); }) == "no error");
  CHECK_REFUSED(add_to_graph(Gain({}).times(1000).times(1000) | Gain({})), "limit of 1000000 stages");
  CHECK_REFUSED(planned("resize scale=1e300"), "e+30");
  CHECK_REFUSED(planned(blur.times(2'000'000'000)), "limit of 1000000 stages");
  CHECK_REFUSED(planned(blur.times(2000).times(2000).times(2000)), "limit of 1000000 stages");
  CHECK_REFUSED(planned("open shape=ellipse iterations=2000 times=2000"), "limit of 1000000 stages");

  Filter chain;
  const auto lengthen = [&] {
    for (int link = 0; link < 1'000'000; ++link) chain = chain | blur;
  };
  CHECK_REFUSED(lengthen(), "limit of 1000 ");
  CHECK_NOTHROW(planned(chain));

  Filter doubled = blur;
  for (int turn = 0; turn < 60; ++turn) doubled = Filter(doubled) | doubled;
  CHECK_REFUSED(planned(doubled), "limit of 10000 stages");
  CHECK_REFUSED(planned(joined("erode size=4095", "\n", 1'000'000)), "limit of 10000 stages");
  CHECK_REFUSED(planned(joined("@denoise", "\n", 9000)), "limit of 10000 stages");
  CHECK_REFUSED(planned(std::string(limits::text_bytes + 1, '#')), "limit of 16777216 bytes");
}

void check_stage_files() {
  const EmptyCache scratch;
  const auto cube = scratch.folder / "large.cube";
  std::ofstream(cube) << "LUT_3D_SIZE 257\n";
  CHECK_REFUSED(planned("lut3d file=" + cube.string()), "256");
  std::filesystem::resize_file(cube, limits::stage_file_bytes + 1);
  CHECK_REFUSED(planned("lut3d file=" + cube.string()), "limit of 1073741824 bytes");
}

struct StageWithLargeTable : kernel::Stage {
  explicit StageWithLargeTable(Kind own_kind) : Stage("large", own_kind) {}

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return {.source = {"large", ""},
            .arguments = [](kernel::Arguments& out) { out.set_table("table", std::vector<float>(16 << 20)); }};
  }
};

/// The tables of pointwise stages meet in one kernel, and those of the others only in the plan.
void check_many_tables() {
  for (const auto kind : {kernel::Stage::Kind::pointwise, kernel::Stage::Kind::neighbourhood}) {
    Filter many;
    for (int stage = 0; stage < 500; ++stage)
      many = many | graph::stage_filter(std::make_shared<StageWithLargeTable>(kind));
    CHECK_REFUSED(planned(many), "tables are beyond the limit of 1073741824 bytes");
  }
}

TEST_CASE("A child meets every limit under a cap", "[.][capped-child]") {
  if (!ChildTest::is_running()) SKIP_TEST("another test starts it");
  // What a missing check would start takes hours, so the cap leaves room for the slowest build.
  const rlimit seconds{120, 120};
  REQUIRE(setrlimit(RLIMIT_CPU, &seconds) == 0);
  constexpr std::size_t room = std::size_t{512} << 20;
  cap_memory(room);
  check_windows();
  check_sizes();
  check_huge_values();
  check_stages();
  check_stage_files();
  cap_memory(room + limits::table_bytes);
  check_many_tables();
}

TEST_CASE("Past the limits, the refusal is clear, and comes under a cap on memory and time", "[limits]") {
  ChildTest("[capped-child]").check_passed();
}

}  // namespace
}  // namespace texflow::test
