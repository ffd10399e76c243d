// Image files and pipeline text.
#include <unistd.h>

#include <filesystem>
#include <string>
#include <texflow/io.hpp>
#include <texflow/text.hpp>

#include "check.hpp"

CASE(image_files) {
  EXPECT(tf::LoadOptions{}.max_pixels == 1'000'000'000 && tf::LoadOptions{}.srgb);
  EXPECT(tf::SaveOptions{}.quality == 90 && !tf::SaveOptions{}.lossless);
  const auto path = std::filesystem::temp_directory_path() / ("texflow-interface-" + std::to_string(getpid()) + ".png");
  tf::save(path, dot());
  EXPECT(middle_is(tf::load(path), {0, 0, 160, 0, 0}));
  tf::save(path, ramp(), {.quality = 50, .lossless = true});
  EXPECT(middle_is(tf::load(path, {.max_pixels = 25, .srgb = false}), {100, 110, 120, 130, 140}));
  EXPECT_ERROR(limit, tf::load(path, {.max_pixels = 24}));
  std::filesystem::remove(path);
  EXPECT_ERROR(file, tf::load(path));
}

CASE(pipeline_text) {
  EXPECT(tf::TextOptions{}.directory.empty() && !tf::TextOptions{}.alpha);
  EXPECT(middle_is(tf::apply(dot(), tf::parse_pipeline("gaussian size=3x3")), {0, 20, 40, 20, 0}));
  EXPECT_ERROR(invalid_argument, tf::parse_pipeline("gausian sigma=1"));
  EXPECT(size_after(tf::parse_pipeline("@ml224"), {640, 480}) == tf::Size{224, 224});
  EXPECT(size_after(tf::parse_pipeline("@denoise"), {640, 480}) == tf::Size{640, 480});
  for (const char* name : {"@thumbnail", "@web"})
    EXPECT(size_after(tf::parse_pipeline(name), {6000, 4000}).width < 6000);
}

CASE(stored_pipeline) {
  for (const bool alpha : {false, true}) {
    const tf::Filter all = tf::parse_pipeline("@every_stage.flow", {.directory = STORED_FILES, .alpha = alpha});
    EXPECT(size_after(all, {640, 480}) == tf::Size{16, 12});
    EXPECT(format_after(all, tf::Format::u8x3) == tf::Format::f16x2);
  }
}
