// DIMACS and PACE: a problem line "p kind n m", then m edges. An edge is "a u v w" in
// shortest-path and flow files, "e u v [w]" in colouring files, and a bare "u v" in PACE's.
#include "formats/scanner.hpp"
#include "graph/adjacency.hpp"

namespace eigencut {

Graph read_dimacs(std::string_view text, const ReadOptions& options) {
    const Context context(options.run);
    Scanner scanner(text, "cC%#", context);
    require(scanner.next_filled_line(), "the file has no problem line");
    scanner.expect(scanner.take_letter('p'), "expected the problem line, 'p kind vertices edges'");
    const std::string_view kind = scanner.word("the kind of problem");
    const Index n_vertices = scanner.count("the number of vertices");
    const Index n_edges = scanner.count("the number of edges");
    scanner.expect_line_end();
    scanner.expect(n_edges <= std::ssize(text) / std::ssize(std::string_view("1 2\n")),
                   "the header claims ", n_edges, " edges, more than the file can hold");
    check_claimed_vertices(n_vertices, n_edges);
    require((kind != "sp" && kind != "SP") || options.weights != FileWeights::automatic,
            "a shortest-path file holds distances, not similarities; pass weight=None to ignore "
            "them, weight='inverse' for 1 / distance, or weight='weight' to take them as they are");

    require_graph_memory(n_vertices, 24.0 * n_edges);
    Buffer<Index> sources(n_edges);
    Buffer<Index> targets(n_edges);
    Buffer<double> weights;
    for (Index e = 0; e < n_edges; ++e) {
        scanner.expect(scanner.next_filled_line(), "the file ends after ", e, " of its ", n_edges,
                       " edges");
        const bool is_arc = scanner.take_letter('a');
        if (!is_arc) scanner.take_letter('e');
        sources[e] = scanner.vertex(n_vertices);
        targets[e] = scanner.vertex(n_vertices);
        // The first edge shows whether all have weights.
        if (e == 0 ? is_arc || scanner.has_word() : !weights.empty())
            weights.push_back(scanner.edge_weight(options.weights, sources[e] == targets[e]));
        scanner.expect_line_end();
    }
    scanner.expect(!scanner.next_filled_line(), "the file goes on after its ", n_edges, " edges");
    return Graph::from_edges(sources, targets,
                             weights.empty() ? WeightArray() : WeightArray(weights), n_vertices,
                             {options.symmetrize, options.run});
}

}  // namespace eigencut
