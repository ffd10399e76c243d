#pragma once

#include <set>

#include "runtime/kernel/assembler.hpp"
#include "runtime/kernel/source_writer.hpp"

namespace texflow::kernel {

/// Writes the accessors through which a kernel reaches pixels. Term 3's names start with `v3_`.
/// Every term has `read`, for one pixel inside it; those that the result is written through have `write`.
class AccessorWriter {
 public:
  AccessorWriter(const Fusion& fusion, const backend::Abilities& device, std::span<const Storage> storages)
      : fusion_(fusion), device_(device), storages_(storages) {}

  /// Writes every term that the candidate needs, and then the candidate's own code as `k_kernel`.
  void write(const Candidate& candidate);

  [[nodiscard]] const std::string& text() const { return text_.str(); }
  [[nodiscard]] const std::vector<Source>& helpers() const { return helpers_; }
  /// The sizes that the text names as `SIZE(index)`.
  [[nodiscard]] const std::vector<int>& size_ids() const { return size_ids_; }
  [[nodiscard]] const std::vector<ArgumentSource>& arguments() const { return arguments_; }
  /// Each with the prefix of the stage that reads its tables.
  [[nodiscard]] const std::vector<std::pair<Setup, ArgumentSource>>& setups() const { return setups_; }
  [[nodiscard]] bool is_filtered(int term) const { return filtered_.contains(term); }

 private:
  void describe_value(const std::string& prefix, int term);
  void describe_memory(const std::string& prefix, int image, const ImageTraits& traits, bool texture);
  void write_stored_read(int term, int image);
  void write_stage(int term, const Code& code, int pushed_input);

  /// These return the prefix of what they wrote.
  std::string write_loader(int term, int span, bool aligned);
  std::string write_sink(std::span<const int> spine, int span);
  void write_pointwise_inputs(const std::string& prefix, int term, int pixels, int pushed_input, bool aligned);

  void write_port(const std::string& prefix, const Port& port, int input);
  /// Includes a stage's own text, with the macros that name its ports, constants and result.
  void write_code(const std::string& prefix, const Code& code, std::span<const int> inputs, int result);
  void use_helper(const Source& helper);

  const Fusion& fusion_;
  const backend::Abilities& device_;
  std::span<const Storage> storages_;
  SourceWriter text_;
  std::vector<Source> helpers_;
  std::vector<int> size_ids_;
  std::vector<ArgumentSource> arguments_;
  std::vector<std::pair<Setup, ArgumentSource>> setups_;
  std::set<std::string> loaders_;
  std::set<int> filtered_;
};

}  // namespace texflow::kernel
