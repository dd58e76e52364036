// Conversions between NumPy arrays and the C++ API's.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <span>

#include "eigencut/arrays.hpp"
#include "interpreter.hpp"

namespace eigencut::bindings {

namespace py = pybind11;
using namespace py::literals;

/// A contiguous array, converted only if the argument is not already one.
template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<const T> view(const Array<T>& array) {
    return {array.data(), std::size_t(array.size())};
}

/// Hands a vector's memory to NumPy.
template <class T, class Allocator>
py::array to_numpy(std::vector<T, Allocator>&& values) {
    using Values = std::vector<T, Allocator>;
    auto owned = std::make_unique<Values>(std::move(values));
    const py::capsule owner(owned.get(), [](void* kept) { delete static_cast<Values*>(kept); });
    const Values* kept = owned.release();
    return py::array_t<T>(py::ssize_t(kept->size()), kept->data(), owner);
}

template <class T>
py::array to_numpy(RowMatrix<T>&& matrix) {
    return to_numpy(std::move(matrix.values)).reshape({matrix.rows, matrix.cols});
}

// Each topic fills a submodule of its own.
void bind_run(py::module_& module);
void bind_graph(py::module_& module);
void bind_formats(py::module_& module);
void bind_similarity(py::module_& module);
void bind_spectrum(py::module_& module);
void bind_cut(py::module_& module);
void bind_cluster(py::module_& module);

}  // namespace eigencut::bindings

/// NumPy lets go of the GIL while it converts an argument.
template <class T>
struct pybind11::detail::pyobject_caster<eigencut::bindings::Array<T>> {
    using Array = eigencut::bindings::Array<T>;
    PYBIND11_TYPE_CASTER(Array, handle_type_name<Array>::name);

    bool load(handle given, bool convert) {
        if (!convert && !Array::check_(given)) return false;
        value = reinterpret_steal<Array>(
            eigencut::bindings::call_python([&] { return Array::ensure(given).release(); }));
        return bool(value);
    }
};
