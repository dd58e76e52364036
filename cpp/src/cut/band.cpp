// What lies outside the band is fixed to its side, and a maximum flow gives the lightest cut
// through the band. That cut may be lopsided, so the band's vertices are then tied to the lighter
// side, from its far edge inwards. Each step gives a more even cut, of no less weight.
#include "cut/band.hpp"

#include "cut/max_flow.hpp"

namespace eigencut {
namespace {

constexpr double most_share = 0.5;         // Of the lighter side's mass. The rest anchors the flow.
constexpr double most_steps_per_arc = 40;  // Meshes need fewer; this keeps the time linear.
constexpr double share_per_round = 0.125;  // Of what the lighter side lacks. More skips good cuts.
constexpr int most_rounds = 100;           // By then it lacks a millionth of what it did.

class Band {
public:
    Band(Level level, std::span<const Index> labels, const Border& border, double band_size,
         std::span<Index> node_of)
        : level_(level), labels_(labels), border_(border), node_of_(node_of) {
        add_side(0, band_size);
        std::ranges::reverse(vertices_);
        add_side(1, band_size);
        for (Index node = 0; node < size(); ++node) {
            node_of[vertices_[node]] = node;
            network_.add_node(level.mass[vertices_[node]],
                              level.graph.n_neighbors(vertices_[node]));
        }
        double weight_inside = 0;
        for (Index node = 0; node < size(); ++node) weight_inside += connect(node);
        weight_outside_ = std::max(0.0, border.weight - weight_inside);
        weight_ = weight_outside_ + weight_inside;
        for (const Index vertex : vertices_) node_of[vertex] = -1;
        untied_ = {0, size() - 1};
    }

    std::vector<Index> best_moves(const SplitGoal& goal, const Context& context) {
        const double total = border_.mass[0] + border_.mass[1];
        // The most even masses that a cut through the band can have.
        SideMasses ideal = goal.ideal(total);
        for (const int side : {0, 1})
            if (ideal[side] < mass_outside_[side]) ideal = masses_with(side, mass_outside_[side]);
        const double value_per_weight = goal.cost(1, ideal).value;

        Cost best = goal.cost(weight_, border_.mass);
        std::vector<std::uint8_t> best_trees;
        int best_side = 0;
        for (int round = 0; round < most_rounds; ++round) {
            const double most_flow = best.overload > 0
                                         ? std::numeric_limits<double>::infinity()
                                         : best.value / value_per_weight - weight_outside_;
            if (!network_.maximize(most_flow, most_steps_per_arc, context)) break;
            for (const int side : {0, 1}) {
                const Cost cost =
                    goal.cost(weight_outside_ + network_.flow(), masses_with(side, reached(side)));
                if (!(cost < best)) continue;
                best = cost;
                best_trees = network_.trees();
                best_side = side;
            }
            const int light = goal.roomier({reached(0), reached(1)});
            if (!grow_side(light, ideal[light] - reached(light))) break;
        }

        std::vector<Index> moves;
        for (Index node = 0; node < std::ssize(best_trees); ++node) {
            const int side = best_trees[node] == best_side ? best_side : 1 - best_side;
            if (labels_[vertices_[node]] != border_.part[side]) moves.push_back(vertices_[node]);
        }
        return moves;
    }

private:
    Index size() const { return Index(vertices_.size()); }
    double reached(int side) const { return mass_outside_[side] + network_.tree_mass(side); }

    SideMasses masses_with(int side, double mass) const {
        const double rest = border_.mass[1 - side] + (border_.mass[side] - mass);
        return side == 0 ? SideMasses{mass, rest} : SideMasses{rest, mass};
    }

    // Breadth first from the border.
    void add_side(int side, double band_size) {
        const Adjacency& graph = level_.graph;
        const std::size_t first = vertices_.size();
        const std::size_t most = first + std::size_t(band_size);
        const double most_mass = most_share * std::min(border_.mass[0], border_.mass[1]);
        double mass = 0;
        const auto add = [&](Index vertex) {
            if (labels_[vertex] != border_.part[side] || node_of_[vertex] >= 0) return;
            if (mass + level_.mass[vertex] >= most_mass) return;
            mass += level_.mass[vertex];
            node_of_[vertex] = 0;
            vertices_.push_back(vertex);
        };
        for (const Index vertex : border_.vertices) add(vertex);
        for (std::size_t next = first; next < vertices_.size() && vertices_.size() < most; ++next) {
            const Index vertex = vertices_[next];
            for (Index e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; ++e)
                add(graph.neighbors[e]);
        }
        mass_outside_[side] = border_.mass[side] - mass;
    }

    // Adds the node's edges to earlier nodes and to the terminals. Returns the weight of those
    // that the border cuts.
    double connect(Index node) {
        const Adjacency& graph = level_.graph;
        const Index vertex = vertices_[node];
        std::array<double, 2> to_terminal{};
        double across = 0;
        for (Index e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; ++e) {
            const Index other = graph.neighbors[e];
            const int side = int(labels_[other] == border_.part[1]);
            if (labels_[other] != border_.part[side] || node_of_[other] > node) continue;
            if (labels_[other] != labels_[vertex]) across += graph.weight(e);
            if (node_of_[other] < 0)
                to_terminal[side] += graph.weight(e);
            else
                network_.add_edge(node, node_of_[other], graph.weight(e));
        }
        network_.connect_terminals(node, to_terminal);
        return across;
    }

    // Ties more nodes to the side, or returns false if there are none. If the nodes of neither
    // tree can make up what it lacks, it takes only those, which adds nothing to the flow.
    bool grow_side(int side, double lacking) {
        const bool only_free = network_.tree_mass(MaxFlow::neither) >= lacking;
        const Index step = side == 0 ? 1 : -1;
        bool grown = false;
        double added = 0;
        for (Index node = untied_[side]; node >= 0 && node < size(); node += step) {
            const int tree = network_.trees()[node];
            if (only_free && tree != MaxFlow::neither) continue;
            if (tree != side && network_.is_tied(node)) continue;
            network_.tie(node, side);
            if (!only_free) untied_[side] = node + step;
            if (tree == side) continue;
            grown = true;
            added += level_.mass[vertices_[node]];
            if (added >= share_per_round * lacking) break;
        }
        return grown;
    }

    Level level_;
    std::span<const Index> labels_;
    const Border& border_;
    std::span<Index> node_of_;
    std::vector<Index> vertices_;    // From deep in side 0, through the border, to deep in side 1.
    std::array<Index, 2> untied_{};  // The first node from each end that may not be tied yet.
    SideMasses mass_outside_{};
    double weight_ = 0;          // Of the cut as it stands.
    double weight_outside_ = 0;  // Of its edges with neither end in the band.
    MaxFlow network_;
};

}  // namespace

std::vector<Index> better_cut_in_band(Level level, std::span<const Index> labels,
                                      const Border& border, const SplitGoal& goal, double band_size,
                                      std::span<Index> node_of, const Context& context) {
    return Band(level, labels, border, band_size, node_of).best_moves(goal, context);
}

}  // namespace eigencut
