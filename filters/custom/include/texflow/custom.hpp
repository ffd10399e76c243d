#pragma once

#include <filesystem>
#include <map>
#include <texflow/graph.hpp>

namespace texflow {

/// A stage of your own, for every backend. docs/custom-stages.md describes the language.
///
///     Custom({.source = "Pixel stage(Pixel a, Pixel b, float t = 0.5) { return mix(a, b, t); }"})
///
/// It takes one image for each `Pixel` or `Image` argument of `stage`. Without an `Image` it is pointwise, and fuses.
/// The device's compiler sees the source when a pipeline first runs, and its errors name your line.
class TEXFLOW_API Custom : public Filter {
 public:
  struct Options {
    std::string source{};          ///< The text of the stage. Give this or `file`.
    std::filesystem::path file{};  ///< Read now if `source` is empty; otherwise it only names that in messages.
    std::map<std::string, Numbers> parameters{};  ///< Values for the arguments of `stage`, by name.
    Border border = Border::reflect101;
    Numbers border_value{};         ///< For `Border::constant`. Default: 0.
    std::optional<Depth> to{};      ///< The result's depth. Default, as for the next two: the first input's.
    std::optional<int> channels{};  ///< The result's channels.
    Size size{};                    ///< The result's size. `Pixel` inputs must have it; `Image` inputs need not.
  };
  explicit Custom(const Options& options);
};

}  // namespace texflow
