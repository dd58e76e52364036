// METIS and Chaco: a header "n m [format [weights per vertex]]", then one line per vertex with its
// size, its weights and its neighbours. A blank line is a vertex without neighbours.
#include "formats/scanner.hpp"
#include "graph/adjacency.hpp"

namespace eigencut {
namespace {

struct Header {
    Index n_vertices = 0;
    Index n_edges = 0;
    bool has_sizes = false;
    Index weights_per_vertex = 0;
    bool has_edge_weights = false;
};

Header read_header(Scanner& scanner, std::int64_t text_size) {
    require(scanner.next_filled_line(), "the file has no header");
    Header header;
    header.n_vertices = scanner.count("the number of vertices");
    header.n_edges = scanner.count("the number of edges");
    const Index code = scanner.has_word() ? scanner.count("a format code") : 0;
    const Index constraints = scanner.has_word() ? scanner.count("a number of weights") : 0;
    scanner.expect_line_end();
    scanner.expect(header.n_vertices > 0, "a graph needs at least one vertex");
    scanner.expect(code / 100 <= 1 && code / 10 % 10 <= 1 && code % 10 <= 1, "the format code ",
                   code, " must be up to three digits, each 0 or 1");
    header.has_sizes = code / 100 == 1;
    header.weights_per_vertex = code / 10 % 10 == 1 ? std::max(constraints, 1) : 0;
    header.has_edge_weights = code % 10 == 1;
    scanner.expect(constraints <= header.weights_per_vertex,
                   "the header counts vertex weights, but its format code has none");

    const std::int64_t least_size =
        std::int64_t(header.n_vertices) * std::max(header.weights_per_vertex, 1) + header.n_edges;
    scanner.expect(least_size <= text_size, "the header claims ", header.n_vertices,
                   " vertices and ", header.n_edges, " edges, more than the file can hold");
    return header;
}

struct Lists {
    Buffer<std::int64_t> offsets{0};
    Buffer<Index> neighbors;
    Buffer<double> weights;
    std::int64_t n_loops = 0;
};

void read_neighbors(Scanner& scanner, const Header& header, FileWeights use, Lists& lists,
                    Buffer<Index>& last_listed_by) {
    const auto vertex = Index(lists.offsets.size() - 1);
    while (scanner.has_word()) {
        const Index neighbor = scanner.vertex(header.n_vertices);
        scanner.expect(std::exchange(last_listed_by[neighbor], vertex) != vertex, "vertex ",
                       neighbor + 1, " is listed twice");
        lists.neighbors.push_back(neighbor);
        lists.n_loops += neighbor == vertex ? 1 : 0;
        if (header.has_edge_weights)
            lists.weights.push_back(scanner.edge_weight(use, neighbor == vertex));
    }
    lists.offsets.push_back(std::ssize(lists.neighbors));
}

void check_edge_count(const Header& header, const Lists& lists, Symmetrize rule) {
    const std::int64_t listed = std::ssize(lists.neighbors);
    const std::int64_t expected = 2 * std::int64_t(header.n_edges);
    // Writers differ on whether a self-loop counts as an edge or as half of one.
    if (listed == expected || listed + lists.n_loops == expected) return;
    const bool directed = listed == header.n_edges;
    require(directed && rule != Symmetrize::none, "the header claims ", header.n_edges,
            " edges, which is ", expected, " neighbours, but the file lists ", listed,
            directed ? "; if the graph is directed, pass symmetrize" : "");
}

}  // namespace

MetisGraph read_metis(std::string_view text, const ReadOptions& options) {
    const Context context(options.run);
    Scanner scanner(text, "%#", context);
    const Header header = read_header(scanner, std::ssize(text));
    require_graph_memory(header.n_vertices,
                         (header.has_edge_weights ? 48.0 : 16.0) * header.n_edges);

    DenseMatrix vertex_weights(header.n_vertices, header.weights_per_vertex);
    Buffer<Index> last_listed_by(header.n_vertices, -1);
    Lists lists;
    lists.neighbors.reserve(2 * std::size_t(header.n_edges));
    for (Index i = 0; i < header.n_vertices; ++i) {
        scanner.expect(scanner.next_line(), "the file ends after ", i, " of its ",
                       header.n_vertices, " vertices");
        if (header.has_sizes) scanner.amount("a vertex size");
        for (Index j = 0; j < header.weights_per_vertex; ++j)
            vertex_weights(i, j) = scanner.amount("a vertex weight");
        read_neighbors(scanner, header, options.weights, lists, last_listed_by);
    }
    scanner.expect(!scanner.next_filled_line(), "the file goes on after its ", header.n_vertices,
                   " vertices; a blank line counts as a vertex");
    check_edge_count(header, lists, options.symmetrize);

    return {Graph(lists.offsets, lists.neighbors,
                  header.has_edge_weights ? WeightArray(lists.weights) : WeightArray(),
                  {options.symmetrize, options.run}),
            std::move(vertex_weights)};
}

}  // namespace eigencut
