#include "topics.hpp"

namespace perpend::python {

template <>
inline constexpr std::array names<Traits::Given>{"never", "in strata", "by regression",
                                                 "either way"};

PERPEND_RECORD(Interval, "perpend._api.intervals.Interval", PERPEND_FIELD(estimate),
               PERPEND_FIELD(low), PERPEND_FIELD(high), PERPEND_FIELD(standard_error));
PERPEND_RECORD(Traits, "perpend._records.Traits", PERPEND_FIELD(name), PERPEND_FIELD(symmetric),
               PERPEND_FIELD(root), PERPEND_FIELD(given));

namespace {

/// Each measure's traits, and the names of its options.
template <class... Measures>
py::object described(const std::variant<Measures...>& /*any*/) {
  return py::make_tuple(py::make_tuple(to_python(Measures::kTraits), field_names<Measures>())...);
}

}  // namespace

void bind_measures(py::module_& module) {
  module.attr("MEASURES") = described(Measure{});
  module.attr("DISCREPANCIES") = described(Discrepancy{});
  define(module, "dependence", dependence, {"variables", "measure"});
  define(module, "dependence_many", dependence_many, {"variables", "measure"});
  define(module, "rolling", rolling, {"table", "window", "measure"});
  define(module, "discrepancy", discrepancy, {"samples", "measure"});
  define(module, "witness", witness, {"samples", "kernel"});
  define(module, "confidence_interval", confidence_interval, {"variables", "measure", "level"});
  define(module, "empirical_copula", empirical_copula);
  define(module, "canonical_variates", canonical_variates);
  define(module, "is_discrete", is_discrete);
}

}  // namespace perpend::python
