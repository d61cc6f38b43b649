// What Python calls each option struct, field and enumerator.
#pragma once

#include <array>
#include <tuple>

#include "perpend/names.hpp"
#include "perpend/perpend.hpp"

namespace perpend::python {

template <class Struct, class Value>
struct Field {
  constexpr Field(const char* name, Value Struct::* member) : name(name), member(member) {}
  const char* name;
  Value Struct::* member;
};

template <class... Fields>
struct Record {
  constexpr Record(bool is_choice, std::string_view name, Fields... fields)
      : is_choice(is_choice), name(name), fields(fields...) {}
  bool is_choice;
  std::string_view name;
  std::tuple<Fields...> fields;
};

/// Defined for each struct that crosses to Python.
template <class Struct>
constexpr std::nullptr_t record{};

// clang-format off
#define PERPEND_FIELD(member) Field{#member, &Struct::member}
#define PERPEND_CROSSES(Type, ...) \
  template <> inline constexpr auto record<Type> = [] { \
    using Struct [[maybe_unused]] = Type; return Record{__VA_ARGS__}; }()
/// In Python it is an instance of the class with this full name, whose attributes are the fields.
#define PERPEND_RECORD(Type, ...) PERPEND_CROSSES(Type, false, __VA_ARGS__)
/// Users choose it by name, with any of its options: in Python it is (name, dict of options).
#define PERPEND_CHOICE(Type, ...) PERPEND_CROSSES(Type, true, __VA_ARGS__)
#define PERPEND_MEASURE(Type, ...) PERPEND_CHOICE(Type, Type::kTraits.name, __VA_ARGS__)
#define PERPEND_KERNELS Field{"kernel", &Struct::kernels}
// clang-format on

/// A measure without options needs no line below.
template <class Struct>
  requires requires { Struct::kTraits; }
inline constexpr Record<> record<Struct>{true, Struct::kTraits.name};

PERPEND_MEASURE(Hsic, PERPEND_KERNELS, PERPEND_FIELD(unbiased), PERPEND_FIELD(normalize),
                PERPEND_FIELD(approximation), PERPEND_FIELD(n_features));
PERPEND_MEASURE(Cka, PERPEND_FIELD(unbiased));
PERPEND_MEASURE(Dcov, PERPEND_FIELD(exponent));
PERPEND_MEASURE(Dcor, PERPEND_FIELD(exponent));
PERPEND_MEASURE(Dcov2, PERPEND_FIELD(exponent), PERPEND_FIELD(unbiased));
PERPEND_MEASURE(Dcor2, PERPEND_FIELD(exponent), PERPEND_FIELD(unbiased));
PERPEND_MEASURE(PartialDcor, PERPEND_FIELD(exponent));
PERPEND_MEASURE(Lancaster, PERPEND_KERNELS);
PERPEND_MEASURE(Hoeffding, PERPEND_FIELD(estimator));
PERPEND_MEASURE(SchweizerWolff, PERPEND_FIELD(norm));
PERPEND_MEASURE(Kcca, PERPEND_KERNELS, PERPEND_FIELD(ridge), PERPEND_FIELD(tolerance));
PERPEND_MEASURE(Kgv, PERPEND_KERNELS, PERPEND_FIELD(ridge), PERPEND_FIELD(tolerance));
PERPEND_MEASURE(Auto, PERPEND_FIELD(approximate));
PERPEND_MEASURE(Nfsic, PERPEND_FIELD(n_locations));
PERPEND_MEASURE(Custom, PERPEND_FIELD(statistic));
PERPEND_MEASURE(MutualInformation, PERPEND_FIELD(kind), PERPEND_FIELD(alpha), PERPEND_FIELD(k),
                PERPEND_FIELD(base));
PERPEND_MEASURE(Spearman, PERPEND_FIELD(kind), PERPEND_FIELD(share));
PERPEND_MEASURE(TailDependence, PERPEND_FIELD(tail));
PERPEND_MEASURE(CopulaMmd, PERPEND_FIELD(sigma));
PERPEND_MEASURE(Mmd, PERPEND_KERNELS, PERPEND_FIELD(unbiased), PERPEND_FIELD(approximate));
PERPEND_MEASURE(Energy, PERPEND_FIELD(exponent), PERPEND_FIELD(unbiased),
                PERPEND_FIELD(approximate));

PERPEND_RECORD(TestOptions, "perpend._records.TestOptions", PERPEND_FIELD(measure),
               PERPEND_FIELD(null), PERPEND_FIELD(resamples), PERPEND_FIELD(seed),
               PERPEND_FIELD(given), PERPEND_FIELD(lags));
PERPEND_RECORD(TwoSampleOptions, "perpend._records.TestOptions", PERPEND_FIELD(measure),
               PERPEND_FIELD(null), PERPEND_FIELD(resamples), PERPEND_FIELD(seed));
PERPEND_RECORD(ColumnIndex, "perpend._records.ColumnIndex", PERPEND_FIELD(variable),
               PERPEND_FIELD(column));
PERPEND_RECORD(TestResult, "perpend._result.from_core", PERPEND_FIELD(statistic),
               PERPEND_FIELD(pvalue), PERPEND_FIELD(log_pvalue), PERPEND_FIELD(tail_pvalue),
               PERPEND_FIELD(measure), PERPEND_FIELD(null), PERPEND_FIELD(route), PERPEND_FIELD(n),
               PERPEND_FIELD(kernels), PERPEND_FIELD(seed), PERPEND_FIELD(null_distribution),
               Field{"_law", &TestResult::law}, PERPEND_FIELD(seen_by), PERPEND_FIELD(columns),
               PERPEND_FIELD(strength), PERPEND_FIELD(locations), PERPEND_FIELD(lags),
               PERPEND_FIELD(lag_statistics), PERPEND_FIELD(best_lag), PERPEND_FIELD(block_length),
               PERPEND_FIELD(n_strata));
PERPEND_RECORD(Scale, "perpend._records.Scale", PERPEND_FIELD(log2_unit), PERPEND_FIELD(root),
               PERPEND_FIELD(floored));
PERPEND_RECORD(Law, "perpend._records.Law", PERPEND_FIELD(weights), PERPEND_FIELD(degrees),
               PERPEND_FIELD(shift), PERPEND_FIELD(scale));
PERPEND_RECORD(Option, "perpend._messages.Option", PERPEND_FIELD(name), PERPEND_FIELD(value));

/// The names of an enumeration's values, in order.
template <class Enum>
constexpr std::nullptr_t names{};

template <>
inline constexpr auto names<NanPolicy> = kNanPolicyNames;
template <>
inline constexpr std::array names<Variable::Kind>{"points", "gram", "distances"};
template <>
inline constexpr auto names<Null> = kNullNames;
template <>
inline constexpr std::array names<Route>{"dense",   "sorted",    "low-rank", "nystrom",
                                         "fourier", "locations", "custom",   "neighbours"};
template <>
inline constexpr std::array names<Approximation>{"nystrom", "fourier"};
template <>
inline constexpr std::array names<Hoeffding::Estimator>{"checkerboard", "adjusted", "plugin"};
template <>
inline constexpr std::array names<MutualInformation::Kind>{"shannon", "renyi", "tsallis",
                                                           "chi_square", "l2"};
template <>
inline constexpr std::array names<Spearman::Kind>{"both", "lower", "upper", "pairwise"};
template <>
inline constexpr std::array names<TailDependence::Tail>{"lower", "upper"};
template <>
inline constexpr std::array names<Divergence::Kind>{"kl",
                                                    "j",
                                                    "renyi",
                                                    "tsallis",
                                                    "sharma_mittal",
                                                    "hellinger",
                                                    "bhattacharyya",
                                                    "chi_square",
                                                    "l2",
                                                    "bregman",
                                                    "symmetric_bregman",
                                                    "f",
                                                    "k",
                                                    "l",
                                                    "jensen_shannon",
                                                    "jensen_renyi",
                                                    "jensen_tsallis"};

}  // namespace perpend::python
