// Letting go of the interpreter, and going back to it.
//
// While Python exits, a daemon thread that asks for the GIL is stopped. Before Python 3.14 it is
// stopped by pthread_exit, which unwinds the C++ frames: their destructors run without the GIL, and
// the process aborts at the first frame that may not throw. So each place that can ask for the GIL
// goes through call_python, which puts such a thread to sleep instead, as later Pythons do.
#pragma once

#include <Python.h>
#include <pthread.h>
#include <unistd.h>

#include <exception>

namespace eigencut::bindings {

[[noreturn]] inline void sleep_for_ever(void* /*unused*/) {
    for (;;) pause();
}

/// Returns call(), which should own no Python object, since its destructors would still run.
template <class Call>
auto call_python(const Call& call) {
    decltype(call()) result{};
    std::exception_ptr failure;
    pthread_cleanup_push(sleep_for_ever, nullptr);
    try {
        result = call();
    } catch (const std::exception&) {
        failure = std::current_exception();
    }
    pthread_cleanup_pop(0);
    if (failure) std::rethrow_exception(failure);
    return result;
}

/// Releases the GIL while it lives.
class Released {
public:
    Released() { release(); }
    Released(const Released&) = delete;
    Released& operator=(const Released&) = delete;
    ~Released() { acquire(); }

    static void release() { state = PyEval_SaveThread(); }
    // PyGILState_Ensure would look the state up in an interpreter that may be gone.
    static void acquire() {
        call_python([] { return PyEval_RestoreThread(state), true; });
    }

private:
    static inline thread_local PyThreadState* state = nullptr;
};

template <class Work>
auto without_gil(const Work& work) {
    const Released released;
    return work();
}

/// Inside without_gil, and on its thread, returns call() with the GIL held. It must not throw.
template <class Call>
auto with_gil(const Call& call) {
    Released::acquire();
    const auto result = call_python(call);
    Released::release();
    return result;
}

}  // namespace eigencut::bindings
