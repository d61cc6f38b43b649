// Conversions between Python's values and the library's.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <memory>
#include <type_traits>

#include "gil.hpp"
#include "records.hpp"

namespace perpend::python {

namespace py = pybind11;

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept HasRecord = !std::is_null_pointer_v<decltype(record<T>)>;

/// The vectors that become NumPy arrays. The others become tuples.
template <class T>
concept Numbers =
    std::same_as<T, std::vector<double>> || std::same_as<T, std::vector<std::int64_t>> ||
    std::same_as<T, std::vector<std::uint32_t>>;

/// The position of `choice` among `allowed`, or an error that lists them.
std::size_t position_of(py::handle choice, const std::vector<std::string_view>& allowed,
                        const char* argument);
/// Rejects a key that is not allowed.
void check_options(std::string_view owner, const py::dict& options,
                   const std::vector<std::string_view>& allowed);
[[noreturn]] void wrong_type(py::handle value, const char* argument, const char* expected);
/// A class or a function, by its module and its name.
py::object python_named(std::string_view path);

template <class T>
T from_python(py::handle value, const char* argument);
template <class T>
py::object to_python(T value);

using CustomStatistic = decltype(Custom::statistic);

/// Borrows an aligned, two-dimensional array of float64 or float32.
template <>
MatrixView from_python<MatrixView>(py::handle value, const char* argument);
/// Borrows what the input gate returns.
template <>
Variable from_python<Variable>(py::handle value, const char* argument);
/// Copies a `perpend._input.Column`.
template <>
RawColumn from_python<RawColumn>(py::handle value, const char* argument);
template <>
Samples from_python<Samples>(py::handle value, const char* argument);
template <>
std::vector<double> from_python<std::vector<double>>(py::handle value, const char* argument);
/// Reports to a `perpend._call.Call`, and lets Ctrl-C through. Any `serve` of it is given the
/// stages.
template <>
Settings from_python<Settings>(py::handle value, const char* argument);
/// From a function of arrays, which the caller keeps alive.
template <>
CustomStatistic from_python<CustomStatistic>(py::handle value, const char* argument);
template <>
Kernel from_python<Kernel>(py::handle value, const char* argument);
template <>
py::object to_python<Kernel>(Kernel value);
template <>
py::object to_python<Message>(Message value);

/// Hands a vector over to NumPy without copying it.
template <class T>
py::array_t<T> array_of(std::vector<T> values) {
  using Vector = std::vector<T>;
  auto owned = std::make_unique<Vector>(std::move(values));
  const py::capsule owner(owned.get(), [](void* vector) { delete static_cast<Vector*>(vector); });
  const Vector* kept = owned.release();
  return py::array_t<T>(std::ssize(*kept), kept->data(), owner);
}

template <HasRecord Struct>
std::vector<std::string_view> field_names() {
  return std::apply(
      [](const auto&... field) { return std::vector<std::string_view>{field.name...}; },
      record<Struct>.fields);
}

// NOLINTBEGIN(misc-no-recursion)

/// Reads a typed record's attributes, or those options of a choice that are set.
template <HasRecord Struct>
Struct struct_from_python(py::handle value) {
  constexpr bool kIsChoice = record<Struct>.is_choice;
  py::dict options;
  if constexpr (kIsChoice) {
    options = value.cast<py::tuple>()[1];
    check_options(record<Struct>.name, options, field_names<Struct>());
  }
  Struct result{};
  [[maybe_unused]] const auto read = [&]<class Value>(const char* name, Value& member) {
    if (kIsChoice && !options.contains(name)) return;
    member = from_python<Value>(kIsChoice ? py::object(options[name]) : value.attr(name), name);
  };
  std::apply([&](const auto&... field) { (read(field.name, result.*field.member), ...); },
             record<Struct>.fields);
  return result;
}

template <class... Structs>
std::variant<Structs...> choice_from_python(py::handle value, const char* argument,
                                            std::variant<Structs...> result) {
  const std::size_t wanted =
      position_of(value.cast<py::tuple>()[0], {record<Structs>.name...}, argument);
  std::size_t position = 0;
  ((position++ == wanted ? void(result = struct_from_python<Structs>(value)) : void()), ...);
  return result;
}

template <class T>
T from_python(py::handle value, const char* argument) {
  if constexpr (HasRecord<T>) {
    return struct_from_python<T>(value);
  } else if constexpr (is_a<T, std::variant>) {
    return choice_from_python(value, argument, T{});
  } else if constexpr (is_a<T, std::vector>) {
    T items;
    for (const py::handle item : value)
      items.push_back(from_python<typename T::value_type>(item, argument));
    return items;
  } else if constexpr (is_a<T, std::optional>) {
    return value.is_none() ? T() : from_python<typename T::value_type>(value, argument);
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(position_of(value, {names<T>.begin(), names<T>.end()}, argument));
  } else {
    constexpr bool kIsWhole = std::is_integral_v<T> && !std::is_same_v<T, bool>;
    constexpr const char* kExpected = kIsWhole                  ? "a whole number, and not negative"
                                      : std::is_same_v<T, bool> ? "True or False"
                                      : std::is_floating_point_v<T> ? "a number"
                                                                    : "of another type";
    // pybind11 refuses a float here, but would drop the fraction of a float32 or a Decimal.
    if (kIsWhole && PyIndex_Check(value.ptr()) == 0) wrong_type(value, argument, kExpected);
    try {
      return value.cast<T>();
    } catch (const py::cast_error&) {
      wrong_type(value, argument, kExpected);
    }
  }
}

template <class T>
py::object to_python(T value) {  // NOLINT(performance-unnecessary-value-param): most are moved.
  if constexpr (HasRecord<T>) {
    py::dict fields;
    std::apply(
        [&](const auto&... field) {
          ((fields[field.name] = to_python(std::move(value.*field.member))), ...);
        },
        record<T>.fields);
    if constexpr (record<T>.is_choice) return py::make_tuple(record<T>.name, fields);
    return call_back(python_named(record<T>.name), py::tuple(), fields);
  } else if constexpr (Numbers<T>) {
    return array_of(std::move(value));
  } else if constexpr (is_a<T, std::vector>) {
    py::list items;
    for (auto&& item : value) items.append(to_python(std::move(item)));
    return py::tuple(items);
  } else if constexpr (is_a<T, std::optional>) {
    return value ? to_python(*std::move(value)) : py::none();
  } else if constexpr (std::is_enum_v<T>) {
    return py::str(names<T>[static_cast<std::size_t>(value)]);
  } else {
    return py::cast(std::move(value));
  }
}

// NOLINTEND(misc-no-recursion)

}  // namespace perpend::python
