#include "cut/k_way.hpp"

#include <bit>

#include "cut/band.hpp"
#include "cut/heap.hpp"

namespace eigencut {
namespace {

constexpr int most_rounds = 3;  // Each starts only near the last one's gains, and those die out.
// A search ends after this many fruitless moves, or once they have touched this many edges.
constexpr std::size_t patience = 25;
constexpr std::int64_t patience_in_edges = 200;
// No search starts with a move that loses more than this share of the vertex's degree.
constexpr double most_loss = 0.34;
// One neighbour's move hardly sways a vertex that touches more parts than this.
constexpr std::size_t most_parts_to_follow = 8;

class LocalSearches {
public:
    LocalSearches(Parts& parts, const Context& context)
        : parts_(parts), graph_(parts.level().graph), context_(context), moved_(graph_.size(), 0) {}

    // Searches from each seed that has not moved yet. Returns the vertices near the gains made.
    std::vector<Index> round(std::vector<Index> seeds, Random random) {
        ++round_;
        for (Index i = 1; i < std::ssize(seeds); ++i)
            std::swap(seeds[i], seeds[random.below(i, i + 1)]);
        std::vector<bool> is_near(graph_.size());
        for (Index i = 0; i < std::ssize(seeds); ++i) {
            count_step();
            if (!is_promising(seeds[i]) || search_from(seeds[i]) <= 0) continue;
            for (const auto& [vertex, from] : moves_)
                for (Index e = graph_.offsets[vertex]; e < graph_.offsets[vertex + 1]; ++e)
                    is_near[graph_.neighbors[e]] = true;
        }
        std::vector<Index> changed;
        for (Index vertex = 0; vertex < graph_.size(); ++vertex)
            if (is_near[vertex]) changed.push_back(vertex);
        return changed;
    }

private:
    void count_step() {
        constexpr int steps_per_poll = 256;  // A step may visit all of a hub's neighbours.
        if (++n_steps_ % steps_per_poll == 0) context_.poll();
    }

    Move best_move(Index vertex) {
        const double mass = parts_.level().mass[vertex];
        return parts_.best_move(vertex, [&](Index part) { return mass <= parts_.room(part); });
    }

    bool is_promising(Index vertex) {
        if (moved_[vertex] == round_) return false;
        const Move move = best_move(vertex);
        return move.to >= 0 && move.gain >= -most_loss * graph_.degree(vertex);
    }

    void enqueue(Index vertex) {
        if (const Move move = best_move(vertex); move.to >= 0)
            queue_.set(vertex, move.gain);
        else
            queue_.remove(vertex);
    }

    // Returns the fall in cut weight, and leaves the moves that were kept in moves_.
    double search_from(Index seed) {
        queue_.clear();
        moves_.clear();
        enqueue(seed);
        // At equal weight, more even parts leave later moves more room.
        std::pair<double, double> gain_and_evening{0, 0};
        auto best = gain_and_evening;
        std::size_t n_kept = 0;
        std::int64_t entries_spent = 0;
        const double most_drop = graph_.degree(seed);
        while (!queue_.empty() && moves_.size() < n_kept + patience) {
            count_step();
            const Index vertex = queue_.top();
            const Move move = best_move(vertex);
            if (move.to < 0 || move.gain < queue_.top_gain()) {  // Its target has filled up.
                enqueue(vertex);
                continue;
            }
            const double loss = best.first - (gain_and_evening.first + move.gain);
            entries_spent += graph_.n_neighbors(vertex);
            if (loss > most_drop || (loss > 0 && entries_spent > patience_in_edges)) break;
            queue_.remove(vertex);
            const Index from = parts_.part_of(vertex);
            const double mass = parts_.level().mass[vertex];
            gain_and_evening.first += move.gain;
            if (mass > 0)
                gain_and_evening.second +=
                    mass / parts_.limit() * (parts_.mass(from) - mass - parts_.mass(move.to));
            parts_.move(vertex, move.to);
            moves_.emplace_back(vertex, from);
            moved_[vertex] = round_;
            if (gain_and_evening > best) {
                best = gain_and_evening;
                n_kept = moves_.size();
                entries_spent = 0;
            }
            for (Index e = graph_.offsets[vertex]; e < graph_.offsets[vertex + 1]; ++e) {
                const Index other = graph_.neighbors[e];
                if (moved_[other] != round_ && parts_.part_of(other) != move.to &&
                    parts_.links(other).size() <= most_parts_to_follow)
                    enqueue(other);
            }
        }
        for (; moves_.size() > n_kept; moves_.pop_back())
            parts_.move(moves_.back().first, moves_.back().second);
        return best.first;
    }

    Parts& parts_;
    const Adjacency& graph_;
    const Context& context_;
    Buffer<std::uint8_t> moved_;  // The last round in which each vertex moved.
    std::uint8_t round_ = 0;
    std::int64_t n_steps_ = 0;
    GainHeap queue_;
    std::vector<std::pair<Index, Index>> moves_;  // Each vertex, and the part that it left.
};

// Batches of contacts in which no part appears twice, the heaviest contacts first.
std::vector<std::vector<Parts::Contact>> disjoint_batches(const Parts& parts,
                                                          std::span<Parts::Contact> contacts,
                                                          const Context& context) {
    constexpr int most_batches = 32;  // One bit for each. A part of a mesh has a dozen neighbours.
    const Adjacency& graph = parts.level().graph;
    // On a social graph a vertex lies on many borders, and flows through them all gain little.
    std::int64_t entries_left = graph.n_entries();
    // There may be as many contacts as edges, and a heap sorts them in steps that can be cancelled.
    const auto comes_later = [](const Parts::Contact& a, const Parts::Contact& b) {
        return std::tie(a.weight, b.part) < std::tie(b.weight, a.part);
    };
    std::ranges::make_heap(contacts, comes_later);
    std::vector<std::vector<Parts::Contact>> batches(most_batches);
    std::vector<std::uint32_t> busy(parts.count());
    for (std::size_t n_left = contacts.size(); n_left > 0; --n_left) {
        if (n_left % default_grain == 0) context.poll();
        std::ranges::pop_heap(contacts.first(n_left), comes_later);
        const Parts::Contact& contact = contacts[n_left - 1];
        const int batch = std::countr_one(busy[contact.part[0]] | busy[contact.part[1]]);
        if (batch >= most_batches) continue;
        for (const Index vertex : contact.vertices) entries_left -= graph.n_neighbors(vertex);
        if (entries_left < 0) break;
        for (const Index part : contact.part) busy[part] |= 1U << batch;
        batches[batch].push_back(contact);
    }
    return batches;
}

// The vertices that should change between the contact's parts. Its border is measured afresh,
// since earlier batches have moved vertices.
std::vector<Index> exchange_by_flow(const Parts& parts, const Parts::Contact& contact,
                                    std::span<Index> node_of, const Context& context) {
    const auto [first, second] = contact.part;
    const Adjacency& graph = parts.level().graph;
    Border border{contact.part, contact.vertices, 0, {parts.mass(first), parts.mass(second)}};
    for (const Index vertex : contact.vertices) {
        if (parts.part_of(vertex) != first) continue;
        for (Index e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; ++e)
            if (parts.part_of(graph.neighbors[e]) == second) border.weight += graph.weight(e);
    }
    return better_cut_in_band(parts.level(), parts.labels(), border,
                              SplitGoal::within({parts.limit(), parts.limit()}),
                              band_layers * double(contact.vertices.size()), node_of, context);
}

}  // namespace

void improve_by_moves(Parts& parts, Random random, const Context& context) {
    LocalSearches searches(parts, context);
    std::vector<Index> seeds = parts.boundary();
    for (int round = 0; round < most_rounds && !seeds.empty(); ++round)
        seeds = searches.round(std::move(seeds), random.stream(round));
}

void improve_by_flows(Parts& parts, const Context& context) {
    Buffer<Index> node_of(parts.level().size(), -1);
    Parts::Contacts contacts = parts.contacts(context);
    for (const auto& batch : disjoint_batches(parts, contacts.list, context)) {
        std::vector<std::vector<Index>> moves(batch.size());
        context.for_each(Index(batch.size()), [&](Index i) {
            moves[i] = exchange_by_flow(parts, batch[i], node_of, context);
        });
        for (std::size_t i = 0; i < batch.size(); ++i)
            for (const Index vertex : moves[i])
                parts.move(vertex, batch[i].part[int(parts.part_of(vertex) == batch[i].part[0])]);
    }
}

}  // namespace eigencut
