#include "eigencut/similarity.hpp"

#include "convert.hpp"

namespace eigencut::bindings {
namespace {

template <class Real>
Points dense_points(const py::array_t<Real, py::array::c_style>& rows) {
    return {std::span(rows.data(), rows.size()), Index(rows.shape(1))};
}

Points sparse_points(const Array<std::int64_t>& offsets, const Array<std::int64_t>& columns,
                     const Array<double>& values, Index dimension) {
    return {view(offsets), view(columns), view(values), dimension};
}

SimilarityOptions similarity_options(Kind kind, std::optional<Index> n_neighbors, Metric metric,
                                     std::optional<double> gamma, std::optional<double> radius,
                                     bool exact, std::optional<bool> scale) {
    return {kind, n_neighbors, metric, gamma, radius, exact, nullptr, {}, scale};
}

py::tuple graph_and_warning(const Points& points, SimilarityOptions options,
                            const RunOptions& run) {
    std::string warning;
    options.warn = [&](const std::string& text) { warning = text; };
    options.run = run;
    Graph graph = without_gil([&] { return similarity_graph(points, options); });
    return py::make_tuple(std::move(graph), warning);
}

py::tuple neighbor_arrays(const Points& points, const Points* queries, Index k, Metric metric,
                          bool exact, const RunOptions& run) {
    const NeighborOptions options = {metric, exact, run};
    Neighbors found = without_gil([&] {
        return queries != nullptr ? nearest_neighbors(points, *queries, k, options)
                                  : nearest_neighbors(points, k, options);
    });
    return py::make_tuple(to_numpy(std::move(found.indices)), to_numpy(std::move(found.distances)));
}

Graph graph_of_pixels(const Points& pixels, const std::vector<Index>& shape,
                      const Array<std::uint8_t>& mask, std::optional<double> gamma,
                      const RunOptions& run) {
    return without_gil([&] {
        return grid_graph(pixels.values, shape, {pixels.dimension, view(mask), gamma, run});
    });
}

}  // namespace

void bind_similarity(py::module_& module) {
    py::enum_<Kind>(module, "Kind")
        .value("knn", Kind::knn)
        .value("mutual_knn", Kind::mutual_knn)
        .value("radius", Kind::radius)
        .value("full", Kind::full);
    py::enum_<Metric>(module, "Metric")
        .value("euclidean", Metric::euclidean)
        .value("sqeuclidean", Metric::sqeuclidean)
        .value("manhattan", Metric::manhattan)
        .value("cosine", Metric::cosine)
        .value("precomputed", Metric::precomputed);
    py::class_<SimilarityOptions>(module, "SimilarityOptions").def(py::init(&similarity_options));

    // Points borrow their arrays, so none may be a converted temporary.
    const auto as_given = py::arg().noconvert();
    py::class_<Points>(module, "Points")
        .def(py::init(&dense_points<double>), as_given, py::keep_alive<1, 2>())
        .def(py::init(&dense_points<float>), as_given, py::keep_alive<1, 2>())
        .def(py::init(&sparse_points), as_given, as_given, as_given, py::arg(),
             py::keep_alive<1, 2>(), py::keep_alive<1, 3>(), py::keep_alive<1, 4>());

    module.def("similarity_graph", graph_and_warning);
    module.def("nearest_neighbors", neighbor_arrays);
    module.def("grid_graph", graph_of_pixels);
}

}  // namespace eigencut::bindings
