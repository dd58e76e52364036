// What the test programs share: checks that throw, and a graph with known answers.
#pragma once

#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "eigencut/graph.hpp"

/// Where a check was called. Clang 14 has no std::source_location.
struct Place {
    const char* file;
    int line;

    static Place current(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
        return {file, line};
    }
};

inline void check(bool condition, const std::string& detail = "", Place place = Place::current()) {
    if (!condition)
        throw std::logic_error(std::string(place.file) + ":" + std::to_string(place.line) +
                               ": check failed " + detail);
}

inline void check_close(double value, double expected, Place place = Place::current()) {
    check(std::abs(value - expected) <= 1e-6 * std::abs(expected) + 1e-12,
          std::to_string(value) + " is not " + std::to_string(expected), place);
}

template <class Error = std::invalid_argument, class Work>
void check_throws(const Work& work, const std::string& text, Place place = Place::current()) {
    std::string message = "nothing was thrown";
    try {
        work();
    } catch (const Error& error) {
        message = error.what();
    }
    check(message.find(text) != std::string::npos, message, place);
}

inline eigencut::Graph cycle(int n) {
    std::vector<int> sources(n);
    std::vector<int> targets(n);
    for (int i = 0; i < n; ++i) {
        sources[i] = i;
        targets[i] = (i + 1) % n;
    }
    return eigencut::Graph::from_edges(sources, targets);
}
