#pragma once

#include <map>
#include <mutex>
#include <texflow/io/edit.hpp>
#include <texflow/text.hpp>
#include <variant>

namespace texflow::command {

/// A script, compiled for samples of one format and meaning. Immutable.
class Stages {
 public:
  Stages(const Script& script, const Treatment& treatment, Format input, const Device& device,
         const CompileOptions& options);

  [[nodiscard]] const Filter& filter() const { return filter_; }
  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] Format result_format() const { return result_format_; }
  /// Where the points of an image go, given its size and its result's. Nothing if that is not affine.
  [[nodiscard]] std::optional<io::Mapping> mapping(Size from, Size to) const;

 private:
  const Script& script_;
  Filter filter_;
  Pipeline pipeline_;
  Format result_format_;
  std::vector<std::size_t> moving_steps_;
  std::optional<Pipeline> stops_;  // Never run: it tells the size after each of several moving steps.
};

/// Compiles a script for whatever the files hold. Any thread may use it.
class StagesCache {
 public:
  /// Compiles at once for the `usual` treatment of every format, which fixes the tuning records for the whole run.
  /// Throws if the script takes none.
  StagesCache(const Script& script, const Treatment& usual, Device device, const CompileOptions& options);

  /// Throws if the script does not take such samples.
  [[nodiscard]] std::shared_ptr<const Stages> get(const Treatment& treatment, Format format) const;

 private:
  // The no-data value is text, since NaN has no order.
  using Key = std::tuple<Format, Alpha, bool, bool, std::vector<double>, std::string>;
  using Entries = std::map<Key, std::variant<std::shared_ptr<const Stages>, Error>>;

  static Key key_of(const Treatment& treatment, Format format);
  [[nodiscard]] Entries::mapped_type compiled(const Treatment& treatment, Format format) const;

  const Script& script_;
  Device device_;
  const CompileOptions& options_;
  Entries usual_;
  mutable std::mutex mutex_;
  mutable Entries others_;
};

}  // namespace texflow::command
