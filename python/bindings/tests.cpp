#include "topics.hpp"

namespace perpend::python {

void bind_tests(py::module_& module) {
  define(module, "independence_test",
         [](const Variables& variables, const TestOptions& options, const Settings& settings) {
           return independence_test(variables, options, settings);
         });
  define(module, "granger_test",
         [](const Variable& x, const Variable& y, std::size_t lags,
            const std::optional<Variable>& given, std::uint64_t seed, const Settings& settings) {
           return granger_test(x, y, {.lags = lags, .given = given, .seed = seed}, settings);
         },
         {"x", "y", "lags", "given", "seed"});
  define(module, "two_sample_test",
         [](const Samples& samples, const TwoSampleOptions& options, const Settings& settings) {
           return two_sample_test(samples, options, settings);
         });
  define(module, "independence_test_many", independence_test_many);
  define(module, "law_threshold",
         [](const Law& law, double alpha) { return law.upper_quantile(alpha); }, {"law", "alpha"});
  define(module, "resampling_threshold",
         [](const std::vector<double>& values, double alpha) {
           return resampling_threshold(values, alpha);
         },
         {"values", "alpha"});
}

}  // namespace perpend::python
