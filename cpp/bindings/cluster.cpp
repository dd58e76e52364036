#include "eigencut/cluster.hpp"

#include "convert.hpp"
#include "eigencut/embed.hpp"
#include "eigencut/kmeans.hpp"

namespace eigencut::bindings {
namespace {

py::dict fields(Clustering&& result) {
    return py::dict(
        "labels"_a = to_numpy(std::move(result.labels)), "n_clusters"_a = result.n_clusters,
        "embedding"_a = to_numpy(std::move(result.embedding)),
        "eigenvalues"_a = to_numpy(std::move(result.eigenvalues)),
        "normalized_cut"_a = result.normalized_cut, "lower_bound"_a = result.lower_bound,
        "solver"_a = py::cast(result.solver).attr("name"),
        "regularization"_a = result.regularization, "n_components"_a = result.n_components,
        "eigengap"_a = result.eigengap, "warning"_a = result.warning,
        "alternatives"_a = py::tuple(py::cast(result.alternatives)),
        "outliers"_a = to_numpy(std::move(result.outliers)).view("bool"));
}

py::tuple clusters_and_graph(const Points& points, std::optional<Index> k,
                             const SimilarityOptions& similarity, const ClusterOptions& options) {
    PointClustering result =
        without_gil([&] { return cluster_points(points, k, similarity, options); });
    return py::make_tuple(fields(std::move(result.clusters)), std::move(result.graph));
}

py::tuple rows_and_values(const Graph& graph, Index count, Solver solver, double tol,
                          const RunOptions& run) {
    Coordinates result = without_gil([&] { return embed(graph, count, {solver, tol, run}); });
    return py::make_tuple(to_numpy(std::move(result.rows)),
                          to_numpy(std::move(result.eigenvalues)));
}

py::dict kmeans_fields(const Array<double>& points, Index k, int restarts, const RunOptions& run) {
    const auto dimension = Index(points.shape(1));
    KMeans result =
        without_gil([&] { return kmeans(view(points), dimension, k, {restarts, run}); });
    return py::dict("labels"_a = to_numpy(std::move(result.labels)),
                    "centers"_a = to_numpy(std::move(result.centers)),
                    "inertia"_a = result.inertia);
}

}  // namespace

void bind_cluster(py::module_& module) {
    py::enum_<Method>(module, "Method")
        .value("auto", Method::automatic)
        .value("unnormalized", Method::unnormalized)
        .value("normalized", Method::normalized)
        .value("random_walk", Method::random_walk);
    py::enum_<Rounding>(module, "Rounding")
        .value("kmeans", Rounding::kmeans)
        .value("discretize", Rounding::discretize)
        .value("cluster_qr", Rounding::cluster_qr);
    py::class_<ClusterOptions>(module, "ClusterOptions")
        .def(
            py::init<Method, std::optional<double>, std::optional<Index>, Rounding,
                     std::optional<Index>, int, Solver, std::optional<double>, RunOptions, Index>(),
            py::keep_alive<1, 10>());

    module.def("embed", rows_and_values);
    module.def("kmeans", kmeans_fields);
    module.def("cluster",
               [](const Graph& graph, std::optional<Index> k, const ClusterOptions& options) {
                   return fields(without_gil([&] { return cluster(graph, k, options); }));
               });
    module.def("cluster_points", clusters_and_graph);
    module.def("cluster_each", [](const Graph& graph, const std::vector<Index>& counts,
                                  const ClusterOptions& options) {
        py::list results;
        for (Clustering& result : without_gil([&] { return cluster_each(graph, counts, options); }))
            results.append(fields(std::move(result)));
        return results;
    });
}

}  // namespace eigencut::bindings
