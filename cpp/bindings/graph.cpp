#include "eigencut/graph.hpp"

#include <utility>

#include "convert.hpp"
#include "graph/adjacency.hpp"
#include "support/memory.hpp"
#include "support/random.hpp"

namespace eigencut::bindings {
namespace {

// The array in place, as whichever of the types it has.
template <class Variant, class T, class... Others>
Variant view_as(const py::array& array) {
    if (py::isinstance<py::array_t<T, py::array::c_style>>(array))
        return std::span(static_cast<const T*>(array.data()), array.size());
    if constexpr (sizeof...(Others) > 0) return view_as<Variant, Others...>(array);
    throw py::type_error("the array must be contiguous and of a native numeric type");
}

IndexArray indices(const py::array& array) {
    return view_as<IndexArray, std::int32_t, std::int64_t>(array);
}

WeightArray weights(const std::optional<py::array>& array) {
    if (!array) return {};
    return view_as<WeightArray, double, float, std::int32_t, std::int64_t>(*array);
}

Graph from_csr(const py::array& offsets, const py::array& columns,
               const std::optional<py::array>& values, Symmetrize rule, const RunOptions& run) {
    const IndexArray starts = indices(offsets);
    const IndexArray neighbors = indices(columns);
    const WeightArray given = weights(values);
    return without_gil([&] { return Graph(starts, neighbors, given, {rule, run}); });
}

Graph from_dense(const Array<double>& matrix, Symmetrize rule, const RunOptions& run) {
    const auto n = Index(matrix.shape(0));
    return without_gil([&] { return Graph::from_dense(n, view(matrix), {rule, run}); });
}

Graph from_edges(const py::array& sources, const py::array& targets,
                 const std::optional<py::array>& values, std::optional<std::int64_t> n_vertices,
                 Symmetrize rule, const RunOptions& run) {
    const IndexArray from = indices(sources);
    const IndexArray to = indices(targets);
    const WeightArray given = weights(values);
    return without_gil([&] { return Graph::from_edges(from, to, given, n_vertices, {rule, run}); });
}

// Each name's position among the distinct names, and where each of those first appears. A dict
// would do, but waits for memory at every name, which takes several times as long as parsing it.
py::tuple number_names(const py::array_t<PyObject*, py::array::c_style>& given) {
    struct Slot {
        std::uint64_t hash = 0;
        PyObject* name = nullptr;
        Index position = 0;
    };
    constexpr std::size_t ahead = 16;
    constexpr std::size_t names_per_poll = 1 << 16;
    const std::span names(given.data(), given.size());
    Buffer<std::uint64_t> hashes(names.size() + ahead, 0);
    for (std::size_t i = 0; i < names.size(); ++i) hashes[i] = scramble(py::hash(names[i]));

    std::vector<Slot> slots(ahead);
    const auto slot = [&](std::uint64_t hash) -> Slot& { return slots[hash & (slots.size() - 1)]; };
    const auto find = [&](std::uint64_t hash, PyObject* name) -> Slot& {
        std::uint64_t at = hash;
        for (; slot(at).name; ++at) {
            if (slot(at).hash != hash) continue;
            const int is_same = PyObject_RichCompareBool(name, slot(at).name, Py_EQ);
            if (is_same < 0) throw py::error_already_set();
            if (is_same) break;
        }
        return slot(at);
    };
    Buffer<Index> positions(names.size());
    Buffer<std::int64_t> firsts;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i % names_per_poll == 0 && PyErr_CheckSignals() != 0) throw py::error_already_set();
        if (2 * firsts.size() == slots.size()) {
            require_indexable(std::ssize(slots), "vertices");
            for (const Slot& old : std::exchange(slots, std::vector<Slot>(2 * slots.size())))
                if (old.name) find(old.hash, old.name) = old;
        }
        __builtin_prefetch(&slot(hashes[i + ahead]));
        __builtin_prefetch(slot(hashes[i + ahead / 2]).name);
        Slot& found = find(hashes[i], names[i]);
        if (!found.name) {
            found = {hashes[i], names[i], Index(firsts.size())};
            firsts.push_back(std::int64_t(i));
        }
        positions[i] = found.position;
    }
    return py::make_tuple(to_numpy(std::move(positions)), to_numpy(std::move(firsts)));
}

template <class Work>
py::tuple csr_arrays(const Work& work) {
    CsrMatrix matrix = without_gil(work);
    return py::make_tuple(to_numpy(std::move(matrix.values)), to_numpy(std::move(matrix.columns)),
                          to_numpy(std::move(matrix.offsets)));
}

py::dict score_fields(const Graph& graph, const Array<Index>& labels, const RunOptions& run) {
    Score result = without_gil([&] { return score(graph, view(labels), run); });
    return py::dict("cut_weight"_a = result.cut_weight, "ratio_cut"_a = result.ratio_cut,
                    "normalized_cut"_a = result.normalized_cut, "modularity"_a = result.modularity,
                    "conductance"_a = to_numpy(std::move(result.conductance)));
}

}  // namespace

void bind_graph(py::module_& module) {
    py::enum_<Symmetrize>(module, "Symmetrize")
        .value("none", Symmetrize::none)
        .value("mean", Symmetrize::mean)
        .value("max", Symmetrize::max)
        .value("sum", Symmetrize::sum);
    py::enum_<Matrix>(module, "Matrix")
        .value("unnormalized", Matrix::unnormalized)
        .value("normalized", Matrix::normalized)
        .value("random_walk", Matrix::random_walk)
        .value("transition", Matrix::transition)
        .value("adjacency", Matrix::adjacency);

    py::class_<Graph>(module, "Graph")
        .def("n_vertices", &Graph::n_vertices)
        .def("n_edges", &Graph::n_edges)
        .def("degrees",
             [](const Graph& graph) {
                 return to_numpy(without_gil([&] { return graph.degrees(); }));
             })
        .def("to_csr",
             [](const Graph& graph) { return csr_arrays([&] { return graph.to_csr(); }); })
        .def("subgraph",
             [](const Graph& graph, const Array<std::uint8_t>& mask) {
                 return without_gil([&] { return graph.subgraph(view(mask)); });
             })
        .def("provenance",
             [](const Graph& graph) {
                 auto [n_neighbors, scales, originals] = graph.provenance();
                 return py::make_tuple(n_neighbors, to_numpy(std::move(scales)),
                                       to_numpy(std::move(originals)));
             })
        .def("with_provenance",
             [](const Graph& graph, Index n_neighbors, const Array<double>& scales,
                const Array<Index>& originals) {
                 return graph.with_provenance({n_neighbors,
                                               {view(scales).begin(), view(scales).end()},
                                               {view(originals).begin(), view(originals).end()}});
             })
        .def("largest_component_mask", [](const Graph& graph) {
            return to_numpy(without_gil([&] { return graph.largest_component_mask(); }));
        });

    module.def("require_graph_memory", require_graph_memory);
    module.def("from_csr", from_csr);
    module.def("from_dense", from_dense);
    module.def("from_edges", from_edges);
    module.def("number_names", number_names);
    module.def("score", score_fields);
    module.def("connected_components", [](const Graph& graph, const RunOptions& run) {
        return to_numpy(without_gil([&] { return connected_components(graph, run); }));
    });
    module.def("laplacian", [](const Graph& graph, Matrix matrix, const RunOptions& run) {
        return csr_arrays([&] { return laplacian(graph, {matrix, run}); });
    });
    module.def("transition_matrix", [](const Graph& graph, const RunOptions& run) {
        return csr_arrays([&] { return transition_matrix(graph, run); });
    });
}

}  // namespace eigencut::bindings
