// The functions of filters/faces/calls on arrays. texflow/cv gives them cv2's signatures.
#include <algorithm>
#include <map>

#include "apps/python/native/job.hpp"
#include "filters/faces/calls/functions.hpp"
#include "runtime/core/recent.hpp"

namespace texflow::python {
namespace {

calls::ArrayType array_type(PixelType type) {
  if (type.sample == Sample::bf16) fail(ErrorKind::unsupported, "bfloat16 is not supported; use a Pipeline");
  return type.sample == Sample::f64 ? calls::ArrayType{calls::cv_64f, type.channels} : calls::type_of(format_of(type));
}

PixelType pixel_type(calls::ArrayType type) {
  const Format carrier = calls::carrier_of(type).format;
  return type.depth == calls::cv_64f ? PixelType{Sample::f64, type.channels} : type_of(carrier);
}

template <class Number>
std::vector<Number> numbers_in(nb::handle given, std::size_t count) {
  std::vector<Number> numbers;
  if (!nb::try_cast(given, numbers) || numbers.size() != count) {
    fail(ErrorKind::invalid_argument, "expected {} {}numbers, not {}", count,
         std::is_integral_v<Number> ? "whole " : "", nb::repr(given).c_str());
  }
  return numbers;
}

/// A matrix is a number, or its values, rows, columns, depth and channels.
template <class Type>
Type argument(nb::handle given) {
  if constexpr (std::is_arithmetic_v<Type>) {
    std::conditional_t<std::is_same_v<Type, bool>, int, Type> value{};
    if (!nb::try_cast(given, value)) {
      fail(ErrorKind::invalid_argument, "expected a {}number, not {}", std::is_integral_v<Type> ? "whole " : "",
           nb::repr(given).c_str());
    }
    return static_cast<Type>(value);
  } else if constexpr (std::is_same_v<Type, calls::Scalar>) {
    const std::vector<double> values = numbers_in<double>(given, 4);
    return {values[0], values[1], values[2], values[3]};
  } else if constexpr (std::is_same_v<Type, Margin>) {
    const std::vector<int> sides = numbers_in<int>(given, 4);
    return {sides[0], sides[1], sides[2], sides[3]};
  } else if constexpr (std::is_base_of_v<calls::Matrix, Type>) {
    if (!nb::isinstance<nb::list>(given)) return calls::Varying(argument<double>(given));
    const auto whole = [&](int index) { return nb::cast<int>(given[index]); };
    return calls::Matrix{nb::cast<std::vector<double>>(given[0]), whole(1), whole(2), {whole(3), whole(4)}};
  } else {
    const std::vector<int> pair = numbers_in<int>(given, 2);
    return {pair[0], pair[1]};
  }
}

using Translator = std::function<calls::Call(std::string_view name, const nb::tuple& given)>;

template <class... Arguments>
Translator translator(calls::Call (*function)(Arguments...)) {
  return [function](std::string_view name, const nb::tuple& given) {
    require(given.size() == sizeof...(Arguments), "it takes {} arguments", sizeof...(Arguments));
    return [&]<std::size_t... index>(std::index_sequence<index...>) {
      return calls::translated(name, function, argument<std::decay_t<Arguments>>(given[index])...);
    }
    (std::index_sequence_for<Arguments...>());
  };
}

const std::map<std::string_view, Translator>& translators() {
#define TEXFLOW_CALL(name) \
  { #name, translator(calls::name) }
  // clang-format off
  static const std::map<std::string_view, Translator> all{
      TEXFLOW_CALL(GaussianBlur), TEXFLOW_CALL(boxFilter), TEXFLOW_CALL(filter2D), TEXFLOW_CALL(sepFilter2D),
      TEXFLOW_CALL(Sobel), TEXFLOW_CALL(Laplacian), TEXFLOW_CALL(bilateralFilter), TEXFLOW_CALL(medianBlur),
      TEXFLOW_CALL(fastNlMeansDenoising), TEXFLOW_CALL(fastNlMeansDenoisingColored), TEXFLOW_CALL(morphologyEx),
      TEXFLOW_CALL(resize), TEXFLOW_CALL(warpAffine), TEXFLOW_CALL(warpPerspective), TEXFLOW_CALL(remap),
      TEXFLOW_CALL(undistort), TEXFLOW_CALL(copyMakeBorder), TEXFLOW_CALL(flip), TEXFLOW_CALL(rotate),
      TEXFLOW_CALL(transpose), TEXFLOW_CALL(pyrDown), TEXFLOW_CALL(pyrUp), TEXFLOW_CALL(add), TEXFLOW_CALL(subtract),
      TEXFLOW_CALL(multiply), TEXFLOW_CALL(divide), TEXFLOW_CALL(absdiff), TEXFLOW_CALL(min), TEXFLOW_CALL(max),
      TEXFLOW_CALL(bitwise_and), TEXFLOW_CALL(bitwise_or), TEXFLOW_CALL(bitwise_xor), TEXFLOW_CALL(bitwise_not),
      TEXFLOW_CALL(addWeighted), TEXFLOW_CALL(convertScaleAbs), TEXFLOW_CALL(convertTo), TEXFLOW_CALL(magnitude),
      TEXFLOW_CALL(split), TEXFLOW_CALL(merge), TEXFLOW_CALL(extractChannel), TEXFLOW_CALL(copyTo), TEXFLOW_CALL(sum),
      TEXFLOW_CALL(mean), TEXFLOW_CALL(meanStdDev), TEXFLOW_CALL(minMaxLoc), TEXFLOW_CALL(countNonZero),
      TEXFLOW_CALL(norm), TEXFLOW_CALL(calcHist), TEXFLOW_CALL(integral), TEXFLOW_CALL(equalizeHist),
      TEXFLOW_CALL(CLAHE), TEXFLOW_CALL(normalize), TEXFLOW_CALL(Canny), TEXFLOW_CALL(connectedComponents),
      TEXFLOW_CALL(distanceTransform), TEXFLOW_CALL(threshold), TEXFLOW_CALL(adaptiveThreshold), TEXFLOW_CALL(inRange),
      TEXFLOW_CALL(compare), TEXFLOW_CALL(cvtColor), TEXFLOW_CALL(transform), TEXFLOW_CALL(LUT)};
  // clang-format on
#undef TEXFLOW_CALL
  return all;
}

struct CachedCall {
  std::string key;
  calls::CompiledCall compiled;
  std::shared_ptr<Program> program;
};

using CachedCalls = Recent<std::shared_ptr<CachedCall>>;
constexpr std::size_t most_cached_calls = 32;

/// The GIL guards it.
CachedCalls& cached_calls() {
  static auto& calls = *new CachedCalls(most_cached_calls);  // Drivers may end before static objects do.
  return calls;
}

class CallSource final : public ProgramSource {
 public:
  explicit CallSource(calls::Call call) : call_(std::move(call)) {}

  std::shared_ptr<Program> program(std::span<const PixelType> inputs, const Place& place) override {
    std::string key = call_.key;
    calls::add_to_key(key, std::array{static_cast<int>(call_.masking), call_.draws_over ? 1 : 0, place.gpu});
    std::vector<calls::ArrayType> types;
    for (const PixelType type : inputs) calls::add_to_key(key, types.emplace_back(array_type(type)));

    if (const auto* found = cached_calls().find([&](const auto& cached) { return cached->key == key; })) {
      cached_ = *found;
      return cached_->program;
    }
    const calls::CompiledCall compiled(call_, types, device_named(place.device()));
    std::vector<Program::Output> outputs;
    for (const calls::ArrayType type : compiled.outputs) outputs.push_back({pixel_type(type)});
    cached_ = std::make_shared<CachedCall>(
        CachedCall{std::move(key), compiled, std::make_shared<Program>(compiled.pipeline, outputs)});
    cached_calls().take() = cached_;
    return cached_->program;
  }

  void prepare(Runner& runner) const override { cached_->compiled.set_values(runner, call_); }

 private:
  calls::Call call_;
  std::shared_ptr<CachedCall> cached_;
};

/// `masking` is a `calls::Masking`. The mask, or the earlier result that a warp draws over, is among the images.
nb::list run_call(std::string_view name, const nb::tuple& images, nb::handle outs, const nb::tuple& arguments,
                  int masking, bool draws_over) {
  calls::Call call = translators().at(name)(name, arguments);
  call.masking = static_cast<calls::Masking>(masking);
  call.draws_over = draws_over;
  CallSource source(std::move(call));
  const nb::str layout("HWC");
  return Job(source, images, {.layout = layout, .outs = outs, .as_opencv = true}).run();
}

}  // namespace

void bind_calls(nb::module_& module) {
  module.def("call", run_call);
  module.def("threshold_used", [](double thresh, int depth) { return calls::threshold_used(thresh, {depth}); });
  module.def("clear_calls", [] { cached_calls() = CachedCalls(most_cached_calls); });
}

}  // namespace texflow::python
