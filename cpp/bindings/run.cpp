#include "convert.hpp"
#include "eigencut/graph.hpp"
#include "support/memory.hpp"
#include "support/team.hpp"
#include "support/thread_settings.hpp"

namespace eigencut::bindings {
namespace {

// False if a signal's handler or the callback raised. The exception then stays set in this thread.
bool report(PyObject* callback, const Progress& progress) {
    if (PyErr_CheckSignals() != 0) return false;
    if (callback == Py_None) return true;
    PyObject* result = PyObject_CallFunction(callback, "s#d", progress.stage.data(),
                                             Py_ssize_t(progress.stage.size()), progress.fraction);
    Py_XDECREF(result);
    return result != nullptr;
}

// The callback is borrowed, so that copies of the options need no GIL; the binding keeps it alive.
RunOptions make_options(std::uint64_t seed, int n_threads, py::handle callback) {
    return {seed, n_threads, [callback](const Progress& progress) {
                return with_gil([&] { return report(callback.ptr(), progress); });
            }};
}

// Raises one of the package's errors, whose arguments are given as to Py_BuildValue.
template <class... Arguments>
void raise(const char* name, const char* format, Arguments... arguments) {
    const auto error = py::reinterpret_steal<py::object>(call_python([&] {
        PyObject* errors = PyImport_ImportModule("eigencut._errors");
        PyObject* made = PyObject_CallMethod(errors, name, format, arguments...);
        Py_XDECREF(errors);
        return made;
    }));
    if (error) py::set_error(py::type::of(error), error);
}

void translate(std::exception_ptr thrown) {
    try {
        if (thrown) std::rethrow_exception(std::move(thrown));
    } catch (const Cancelled&) {
        return;  // The exception that cancelled the call is set already.
    } catch (const ConvergenceError& error) {
        raise("ConvergenceError", "s", error.what());
    } catch (const LimitError& error) {
        raise("LimitError", "s", error.what());
    } catch (const std::bad_alloc&) {
        raise("LimitError", "s", "the work does not fit in memory");
    } catch (const AsymmetryError& error) {
        raise("AsymmetryError", "sii", error.what(), error.source, error.target);
    }
}

}  // namespace

void bind_run(py::module_& module) {
    py::class_<RunOptions>(module, "RunOptions")
        .def(py::init(&make_options), py::keep_alive<1, 4>());
    module.def("usable_threads",
               [](int requested) { return Team::affordable_size(allowed_threads(requested)); });
    module.def("require_memory", require_memory);
    module.def("load_numpy", [] { py::dtype::of<double>(); });
    py::register_local_exception_translator(translate);
}

}  // namespace eigencut::bindings
