// OpenCV's arithmetic, and its functions on channels.
#include <texflow/pointwise.hpp>

#include "filters/faces/calls/arguments.hpp"

namespace texflow::calls {
namespace {

template <class Operation>
Call sum_call(const Varying& scalar, bool scalar_first, int dtype = -1) {
  return {[=](const Given& given) {
            return given | Operation({given.numbers(0), scalar_first, depth_for(dtype)});
          },
          {scalar.values},
          dtype};
}

template <class Operation>
Call product_call(const Varying& scalar, bool scalar_first, const Varying& scale, int dtype) {
  return {[=](const Given& given) {
            return given | Operation({given.number(1), given.numbers(0), scalar_first, depth_for(dtype)});
          },
          {scalar.values, scale.values},
          dtype};
}

Call bitwise_call(Bitwise::Operation operation, const Varying& scalar) {
  return {.build =
              [=](const Given& given) {
                return given | Bitwise({operation, given.numbers(0)});
              },
          .values = {scalar.values},
          .keeps_bits = true};
}

}  // namespace

Call add(const Varying& scalar, bool scalar_first, int dtype) { return sum_call<Add>(scalar, scalar_first, dtype); }
Call subtract(const Varying& scalar, bool scalar_first, int dtype) {
  return sum_call<Subtract>(scalar, scalar_first, dtype);
}
Call absdiff(const Varying& scalar, bool scalar_first) { return sum_call<AbsDiff>(scalar, scalar_first); }
Call min(const Varying& scalar, bool scalar_first) { return sum_call<Min>(scalar, scalar_first); }
Call max(const Varying& scalar, bool scalar_first) { return sum_call<Max>(scalar, scalar_first); }
Call magnitude() { return sum_call<Magnitude>({}, false); }

Call multiply(const Varying& scalar, bool scalar_first, const Varying& scale, int dtype) {
  return product_call<Multiply>(scalar, scalar_first, scale, dtype);
}

Call divide(const Varying& scalar, bool scalar_first, const Varying& scale, int dtype) {
  return product_call<Divide>(scalar, scalar_first, scale, dtype);
}

Call bitwise_and(const Varying& scalar, bool /*scalar_first*/) {
  return bitwise_call(Bitwise::Operation::both, scalar);
}
Call bitwise_or(const Varying& scalar, bool /*scalar_first*/) {
  return bitwise_call(Bitwise::Operation::either, scalar);
}
Call bitwise_xor(const Varying& scalar, bool /*scalar_first*/) {
  return bitwise_call(Bitwise::Operation::differ, scalar);
}
Call bitwise_not() { return bitwise_call(Bitwise::Operation::invert, {}); }

Call addWeighted(const Varying& alpha, const Varying& beta, const Varying& gamma, int dtype) {
  return {[=](const Given& given) {
            return given | Blend({given.number(0), given.number(1), given.number(2), depth_for(dtype)});
          },
          {alpha.values, beta.values, gamma.values},
          dtype};
}

Call convertScaleAbs(const Varying& alpha, const Varying& beta) {
  return {[](const Given& given) {
            return given | Abs({given.number(0), given.number(1), Depth::u8});
          },
          {alpha.values, beta.values},
          cv_8u};
}

Call convertTo(int depth, bool scales, const Varying& alpha, const Varying& beta) {
  const auto build = [=](const Given& given) {
    return given |
           (scales ? Convert({depth_for(depth), given.number(0), given.number(1)}) : Convert({depth_for(depth)}));
  };
  return {.build = build,
          .values = {alpha.values, beta.values},
          .depth = depth,
          .keeps_bits = !scales && (depth < 0 || depth == cv_64f)};
}

Call split() {
  return {.build = [](const Given& given) { return split_channels(given.inputs[0]); }, .keeps_bits = true};
}

Call merge() {
  return {.build = [](const Given& given) { return given | Merge({static_cast<int>(given.inputs.size())}); },
          .keeps_bits = true};
}

Call extractChannel(int channel) {
  return {.build = [=](const Given& given) { return given | Channels({.pick = {channel}}); }, .keeps_bits = true};
}

Call copyTo() {
  return {.build = [](const Given& given) { return given.inputs; }, .keeps_bits = true};
}

}  // namespace texflow::calls
