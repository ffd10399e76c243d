// A call of one of OpenCV's functions in texflow's terms, with no header of OpenCV's. A face, such as `texflow::ocv`,
// wraps its own arrays around this. It is exported for our other libraries alone.
#pragma once

#include <array>
#include <texflow/graph.hpp>

namespace texflow::calls {

/// OpenCV's `CV_8U` and so on. As an argument, a negative one keeps the source's.
enum DepthCode : int { cv_8u, cv_8s, cv_16u, cv_16s, cv_32s, cv_32f, cv_64f, cv_16f };

struct ArrayType {
  int depth = cv_8u;
  int channels = 1;
};

/// Throws if texflow has no such format, as for `CV_64F`.
TEXFLOW_API Format format_of(ArrayType type);
TEXFLOW_API ArrayType type_of(Format format);

/// How a call's pipeline sees an array. No format holds doubles, so each is one pixel of two words.
struct Carrier {
  Format format;
  int pixels = 1;  ///< For each of the array's.
};
TEXFLOW_API Carrier carrier_of(ArrayType type);

using Scalar = std::array<double, 4>;

/// A small array among the arguments, such as a kernel. It may be empty.
struct Matrix {
  std::vector<double> values;  ///< Row by row, with the channels interleaved.
  int rows = 0;
  int cols = 0;
  ArrayType type{cv_64f, 1};
};

/// An argument whose numbers may change from call to call with no new pipeline.
struct Varying : Matrix {
  Varying() = default;
  Varying(Matrix matrix) : Matrix(std::move(matrix)) {}
  Varying(double value) : Matrix{{value}, 1, 1} {}
};

/// What a call's graph is built from.
struct Given {
  std::vector<Node> inputs;  ///< Doubles have become f32.
  std::vector<std::optional<Parameter>> values;
  std::optional<Node> earlier{};  ///< See `Call::draws_over`.

  [[nodiscard]] Format format(std::size_t input = 0) const { return inputs.at(input).format(); }
  [[nodiscard]] Number number(std::size_t value) const { return values.at(value).value(); }
  [[nodiscard]] Numbers numbers(std::size_t value) const { return values.at(value) ? *values[value] : Numbers(); }
  /// The one result of a filter that takes all the inputs.
  std::vector<Node> operator|(const Filter& filter) const { return {filter(inputs)}; }
};

/// What a call does where its mask is 0. The mask follows its other inputs, and the earlier result follows that.
enum class Masking : std::uint8_t { none, zeroes, keeps };

struct Call {
  /// Gives the results. It may capture anything but the numbers of a `Varying`.
  std::function<std::vector<Node>(const Given&)> build;
  std::vector<std::vector<double>> values{};  ///< What `Given::values` stand for. Each may be empty.
  int depth = -1;                             ///< The results'. `build` gives f32 for `CV_64F`, and may for `CV_32S`.
  Margin reach{};                             ///< How far into a ROI's parent the first input may be read.
  bool includes_reach = false;                ///< What the parent has of that is part of the input.
  bool keeps_bits = false;                    ///< It computes nothing, and so must not round doubles to floats.
  Masking masking = Masking::none;
  /// The result as it was follows the other inputs, for `BORDER_TRANSPARENT`. The key says so.
  bool draws_over = false;
  std::vector<ArrayType> results{};  ///< If given, `build` gives the carriers of these, and `depth` is not used.
  std::vector<Range> ranges{};       ///< Of the first `values`. They are part of the key.
  std::string key{};                 ///< Calls with the same key, masking and types of inputs share a pipeline.
};

template <class Plain>
requires std::is_trivially_copyable_v<Plain>
void add_to_key(std::string& key, const Plain& part) { key.append(reinterpret_cast<const char*>(&part), sizeof part); }

inline void add_to_key(std::string& key, const Varying& part) {
  add_to_key(key, std::array{part.rows, part.cols, part.type.channels});
}

inline void add_to_key(std::string& key, const Matrix& part) {
  add_to_key(key, std::array{part.rows, part.cols, part.type.channels, part.type.depth});
  for (const double value : part.values) add_to_key(key, value);
}

/// Calls one of functions.hpp, and makes the key from its name and its arguments.
template <class... Arguments>
Call translated(std::string_view name, Call (*function)(Arguments...), std::type_identity_t<Arguments>... arguments) {
  Call call = function(arguments...);
  call.key = name;
  (add_to_key(call.key, arguments), ...);
  for (const Range range : call.ranges) add_to_key(call.key, range);
  return call;
}

/// A call's pipeline, which takes and gives the carriers of its arrays.
struct TEXFLOW_API CompiledCall {
  CompiledCall(const Call& call, const std::vector<ArrayType>& inputs, const Device& device);
  /// Any pipeline, as a call with no values.
  explicit CompiledCall(Pipeline plain);

  /// Gives a runner of the pipeline the values of a call with the same key.
  void set_values(Runner& runner, const Call& call) const;

  std::vector<std::optional<Parameter>> values;
  std::vector<ArrayType> outputs;
  Pipeline pipeline;

 private:
  Pipeline compiled(const Call& call, const std::vector<ArrayType>& inputs, const Device& device);
};

}  // namespace texflow::calls
