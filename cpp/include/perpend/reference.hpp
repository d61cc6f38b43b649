// A sample prepared once, against which batches are scored and tested.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "perpend/schema.hpp"
#include "perpend/tests.hpp"

namespace perpend {

namespace detail {
struct ReferenceModel;
}

struct ReferenceOptions {
  std::vector<std::string> columns{};  ///< Names for a matrix; by default, the column numbers.
  std::string notes{};                 ///< Any text, which is saved with it.
  /// What becomes of a row with a gap, here and in every batch. By default gaps are data.
  std::optional<NanPolicy> nan_policy{};
  std::vector<std::string> ignore{};  ///< Raw columns to leave out, such as IDs.
};

struct BatchOptions {
  std::size_t resamples = 999;
  std::optional<std::uint64_t> seed{};
  /// By default an exact one; or one for series, as `Null::automatic` describes.
  Null null = Null::automatic;
};

/// How one column of a batch differs from the reference.
struct ColumnShift {
  /// The Kolmogorov-Smirnov distance, or for labels the total variation distance, beyond what
  /// chance gives: about 0 if nothing changed, and 1 if the two share no values.
  double shift = 0;
  double pvalue = 1;  ///< Adjusted for the number of columns.
};

/// It never changes, so any number of threads may use it at once. Copies share their rows.
///
/// A batch is best given as raw columns, which are matched by name. As a matrix, it has the
/// reference's columns in their order, coded as `schema()` codes them; a label that the reference
/// lacks takes any unused code.
class PERPEND_API Reference {
 public:
  /// Copies the rows, in time linear in their number.
  explicit Reference(const RawTable& train, ReferenceOptions options = {},
                     const Settings& settings = {});
  explicit Reference(const Variable& train, ReferenceOptions options = {},
                     const Settings& settings = {});
  /// From rows that a schema has coded, and with its policy for gaps.
  Reference(Schema schema, const MatrixView& train, ReferenceOptions options = {},
            const Settings& settings = {});

  /// The squared MMD between the reference and the batch, on standardised columns.
  [[nodiscard]] double score(const RawTable& batch, bool unbiased = false,
                             const Settings& settings = {}) const;
  [[nodiscard]] double score(const MatrixView& batch, bool unbiased = false,
                             const Settings& settings = {}) const;
  /// The default two-sample test of whether both come from one distribution.
  [[nodiscard]] TestResult test(const RawTable& batch, const BatchOptions& options = {},
                                const Settings& settings = {}) const;
  [[nodiscard]] TestResult test(const MatrixView& batch, const BatchOptions& options = {},
                                const Settings& settings = {}) const;
  /// A test of each of `columns()` on its own.
  [[nodiscard]] std::vector<ColumnShift> test_columns(const RawTable& batch,
                                                      const BatchOptions& options = {},
                                                      const Settings& settings = {}) const;
  [[nodiscard]] std::vector<ColumnShift> test_columns(const MatrixView& batch,
                                                      const BatchOptions& options = {},
                                                      const Settings& settings = {}) const;
  /// Warns of the names that are neither its columns nor ignored. Tests of raw columns call it.
  void warn_of_extra(const std::vector<std::string>& names, const Settings& settings) const;

  [[nodiscard]] std::size_t rows() const;
  /// Their names. A column of vectors is one.
  [[nodiscard]] std::vector<std::string> columns() const;
  [[nodiscard]] const std::vector<std::string>& ignored() const;
  [[nodiscard]] const std::string& notes() const;
  /// Empty for a file that Python saved in version 1 of the format, which has it in the notes.
  [[nodiscard]] const Schema& schema() const;
  /// The same reference, with the schema that its notes describe.
  [[nodiscard]] Reference with_schema(Schema schema) const;

  /// Replaces the file in one step, and keeps its permissions. Throws
  /// `std::filesystem::filesystem_error`, as `load` does.
  void save(const std::filesystem::path& path) const;
  /// Throws `std::invalid_argument` for a file that is foreign, damaged or of a later version.
  static Reference load(const std::filesystem::path& path);

  /// The contents of that file.
  [[nodiscard]] std::string to_bytes() const;
  static Reference from_bytes(std::string_view bytes);

 private:
  explicit Reference(detail::ReferenceModel model);

  std::shared_ptr<const detail::ReferenceModel> model_;
};

}  // namespace perpend
