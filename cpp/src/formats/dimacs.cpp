// DIMACS and PACE: a problem line "p kind n m", then m edges. An edge is "a u v w" in
// shortest-path and flow files, "e u v [w]" in colouring files, and a bare "u v" in PACE's.
// Lines that start with "n" describe a vertex, and are skipped.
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
    // Colouring instances count each edge either once or twice, and list it either once or twice.
    const std::int64_t slack = kind == "edge" || kind == "edges" || kind == "col" ? 2 : 1;
    scanner.expect(n_edges / slack <= std::ssize(text) / std::ssize(std::string_view("1 2\n")),
                   "the header claims ", n_edges, " edges, more than the file can hold");
    check_claimed_vertices(n_vertices, n_edges);
    require((kind != "sp" && kind != "SP") || options.weights != FileWeights::automatic,
            "a shortest-path file holds distances, not similarities; pass weight=None to ignore "
            "them, weight='inverse' for 1 / distance, or weight='weight' to take them as they are");

    require_graph_memory(n_vertices, 24.0 * n_edges);
    Buffer<Index> sources;
    Buffer<Index> targets;
    Buffer<double> weights;
    sources.reserve(n_edges);
    targets.reserve(n_edges);
    while (scanner.next_filled_line()) {
        if (scanner.take_letter('n')) continue;
        scanner.expect(std::ssize(sources) < slack * n_edges, "the file goes on after its ",
                       n_edges, " edges");
        const bool is_arc = scanner.take_letter('a');
        if (!is_arc) scanner.take_letter('e');
        sources.push_back(scanner.vertex(n_vertices));
        targets.push_back(scanner.vertex(n_vertices));
        // The first edge shows whether all have weights.
        if (sources.size() == 1 ? is_arc || scanner.has_word() : !weights.empty())
            weights.push_back(
                scanner.edge_weight(options.weights, sources.back() == targets.back()));
        scanner.expect_line_end();
    }
    const std::int64_t n_listed = std::ssize(sources);
    scanner.expect(
        n_listed == n_edges || n_listed * slack == n_edges || n_listed == slack * n_edges,
        "the file ends after ", n_listed, " of its ", n_edges, " edges");
    return Graph::from_edges(sources, targets,
                             weights.empty() ? WeightArray() : WeightArray(weights), n_vertices,
                             {options.symmetrize, options.run});
}

}  // namespace eigencut
