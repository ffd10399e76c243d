#include "tests/tuning/fixtures.hpp"

#include <cstdlib>

#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/system/files.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

constexpr const char* cache_variable = "TEXFLOW_CACHE_DIR";

class ShiftStage final : public kernel::Stage {
 public:
  ShiftStage(const std::string& name, const std::vector<ShiftVariant>& variants, bool exact)
      : Stage(name, Kind::neighbourhood), exact_(exact) {
    for (const ShiftVariant& variant : variants) {
      texts_.emplace_back(variant.name, fmt::format("FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {{\n"
                                                    "  const int x = GROUP_X * THREADS + THREAD, y = GROUP_Y;\n"
                                                    "  if (x < DST_WIDTH && y < DST_HEIGHT) dst_write(x, y, {});\n}}\n",
                                                    variant.expression));
    }
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return {.source = {"shift", "FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) { return src_at(x + 1, y); }\n"}};
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    constexpr int threads = 32;
    std::vector<kernel::Variant> all;
    for (const auto& [variant, text] : texts_) {
      all.push_back({.name = variant,
                     .code = {.source = {"shift", text}},
                     .threads = threads,
                     .block = situation.output.block({threads, 1})});
    }
    return all;
  }

  [[nodiscard]] bool is_exact(const kernel::Situation& /*situation*/) const override { return exact_; }

 private:
  bool exact_;
  std::vector<std::pair<std::string, std::string>> texts_;
};

}  // namespace

OwnRecords::OwnRecords() : previous_folder_(environment(cache_variable)) {
  std::string pattern = std::filesystem::temp_directory_path() / "texflow-tuning-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  folder_ = pattern;
  if (const auto shared = cache_directory(); !shared.empty()) {
    std::filesystem::create_directories(shared / "kernels");
    std::filesystem::create_directory_symlink(std::filesystem::absolute(shared / "kernels"), folder_ / "kernels");
  }
  setenv(cache_variable, folder_.c_str(), 1);
  previous_handler_ = set_log_handler([this](LogLevel level, std::string_view message) {
    if (level == LogLevel::warning) warnings_ += std::string(message) + '\n';
  });
}

OwnRecords::~OwnRecords() {
  set_log_handler(previous_handler_);
  setenv(cache_variable, previous_folder_.c_str(), 1);
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Filter shift_left(const std::string& name, const std::vector<ShiftVariant>& variants, bool exact) {
  return graph::stage_filter(std::make_shared<ShiftStage>(name, variants, exact));
}

}  // namespace texflow::test
