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

/// A reduction of your own: it joins all pixels into one of f32, which is a value (see <texflow/statistics.hpp>).
///
///     Reduce({.source = "Pixel stage(Pixel a, Pixel b) { return a.x > b.x ? a : b; }"})
///
/// `stage` takes two Pixels, and should give the same however pixels are ordered and grouped. They are joined in an
/// order that depends only on the image's size. A pointwise stage before it runs in the same kernel.
class TEXFLOW_API Reduce : public Filter {
 public:
  struct Options {
    std::string source{};  ///< These three are as for `Custom`.
    std::filesystem::path file{};
    std::map<std::string, Numbers> parameters{};
  };
  explicit Reduce(const Options& options);
};

}  // namespace texflow
