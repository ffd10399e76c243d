// The work of one kernel: stages joined into an expression over stored images.
#pragma once

#include "runtime/kernel/stage.hpp"

namespace texflow::kernel {

/// What a kernel's text must know of a stored image, besides its storage.
struct ImageTraits {
  int alignment = 16;  ///< What the first pixel's address and the pitches are multiples of: 16, 4 or 1.
  bool planar = false;
  bool normalized = false;  ///< An OpenCL image whose integers are read and written as fractions.
  Margin margin{};
  bool can_interpolate = false;

  friend bool operator==(const ImageTraits&, const ImageTraits&) = default;
};

/// A stored image that is read, or a stage's result.
struct Term {
  StagePtr stage;  ///< Null for a stored image.
  std::vector<int> inputs;
  Size size;        ///< In the item that the plan is first made for.
  int size_id = 0;  ///< Its place among any item's sizes.
  Format format = Format::u8x1;
  ImageTraits traits{};

  /// The inputs that are no values.
  [[nodiscard]] std::span<const int> images() const {
    return std::span(inputs).first(inputs.size() - (stage ? stage->value_inputs() : 0));
  }

  friend bool operator==(const Term&, const Term&) = default;
};

struct Fusion {
  /// Inputs come before their users, and the last is written. Stored images are passed in their order here.
  std::vector<Term> terms;
  /// The stages that the result passes through in turn, from the one whose variants may run the kernel to the last.
  /// Empty if only the general variant can.
  std::vector<int> spine;
  ImageTraits written{};
  Conditions conditions{};

  [[nodiscard]] Situation situation(int term, const backend::Abilities& device) const;
  [[nodiscard]] std::vector<std::string> stage_names() const;
  [[nodiscard]] bool is_collective() const { return terms.back().stage->kind() == Stage::Kind::collective; }
  /// The terms' sizes, by their ids.
  [[nodiscard]] std::vector<Size> sizes() const;
  /// The terms that are stored images.
  [[nodiscard]] std::vector<int> reads() const;

  friend bool operator==(const Fusion&, const Fusion&) = default;
};

/// One way to run a fusion.
struct Candidate {
  Variant variant;
  /// The general form: the variant reads the last term and writes it. Otherwise it stands for the spine's first.
  bool general = false;
  bool unrolled = true;  ///< False makes `UNROLL` nothing, for a kernel that is better quick to build than to run.
};

/// The default first; never empty.
std::vector<Candidate> candidates_for(const Fusion& fusion, const backend::Abilities& device);

}  // namespace texflow::kernel
