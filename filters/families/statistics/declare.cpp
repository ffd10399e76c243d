#include <texflow/statistics.hpp>

#include "filters/catalog/declaration.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Norm::Kind> = "l1|l2|l2_squared|infinity";

namespace {

template <class Statistic, class Options = typename Statistic::Options>
Declare<Statistic, Options> declare_statistic(std::vector<StageDeclaration>& stages, const char* name,
                                              const char* summary, FilterResult result = FilterResult::value) {
  return Declare<Statistic, Options>(stages, name, summary, result)
      .key("masked", &Options::masked, "Takes a mask as a second image, and only the pixels where that is not 0.");
}

struct HistogramOfRows : Histogram {
  struct Options {
    std::vector<std::vector<double>> axes{};
    bool masked = false;
  };
  explicit HistogramOfRows(const Options& options) : Histogram({axes_of(options.axes), options.masked}) {}

  static std::vector<Axis> axes_of(const std::vector<std::vector<double>>& rows) {
    std::vector<Axis> axes;
    for (const std::vector<double>& row : rows) {
      require(row.size() == 3 && row[0] >= 1 && row[0] < 1e9 && row[0] == static_cast<int>(row[0]),
              "histogram: an axis is a whole number of bins, a low end and a high end");
      axes.push_back({static_cast<int>(row[0]), row[1], row[2]});
    }
    return axes;
  }
};

}  // namespace

void declare_statistics(std::vector<StageDeclaration>& stages) {
  declare_statistic<Sum>(stages, "sum", "Adds up each channel.");
  declare_statistic<Mean>(stages, "mean", "Takes each channel's mean.");
  declare_statistic<MeanStdDev>(stages, "mean_std_dev", "Takes each channel's mean and standard deviation.");
  declare_statistic<MinMax>(stages, "min_max",
                            "Finds each channel's least and greatest sample, then the x and y of each.");
  declare_statistic<CountNonZero>(stages, "count_non_zero", "Counts each channel's samples that are not 0.");
  declare_statistic<Norm>(stages, "norm", "Takes one norm of all channels.")
      .key("kind", &Norm::Options::kind, "Which norm.");
  declare_statistic<HistogramOfRows>(stages, "histogram", "Counts samples, with a row for each channel.",
                                     FilterResult::table)
      .key("axes", &HistogramOfRows::Options::axes,
           "Bins, low end and high end. A row for each channel counts whole pixels. Default: a bin for each level.");
  Declare<Integral>(stages, "integral", "Gives the sum of all that lies above and to the left of each point.")
      .key("to", &Integral::Options::to, "s32, whose sums wrap, or f32. Default: s32 for u8, and otherwise f32.")
      .key("squares", &Integral::Options::squares, "Sums the samples' squares.");
}

}  // namespace texflow::text
