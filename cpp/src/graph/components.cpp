#include "graph/components.hpp"

#include "eigencut/graph.hpp"
#include "support/memory.hpp"

namespace eigencut {

Components find_components(const Adjacency& graph, const Context& context) {
    constexpr Index lookahead = 8;  // The queue tells which rows will be read next.
    const Index n = graph.size();
    // Each vertex beyond the number of edges makes a component.
    require_memory(13.0 * n + 15.0 * std::max(0, n - graph.n_entries() / 2), "the components");
    Components components;
    components.members.resize(n + 1);
    components.position.resize(n);
    Index* queue = components.members.data();
    const Index* offsets = graph.offsets.data();
    const Index* neighbors = graph.neighbors.data();
    struct Flag {  // Unlike a char, it cannot alias the queue.
        bool set;
    };
    Buffer<Flag> reached(n, Flag{false});

    std::vector<Index> level_ends;
    Index tail = 0;
    for (Index root = 0; tail < n; ++root) {
        if (reached[root].set) continue;
        const Index start = tail;
        reached[root].set = true;
        queue[tail++] = root;
        level_ends.assign(1, tail);
        for (Index head = start; head < tail && tail < n; ++head) {
            if (head == level_ends.back()) level_ends.push_back(tail);
            if (head % default_grain == 0) context.poll();
            if (head + 2 * lookahead < tail) {
                __builtin_prefetch(offsets + queue[head + 2 * lookahead]);
                __builtin_prefetch(neighbors + offsets[queue[head + lookahead]]);
            }
            for (Index e = offsets[queue[head]], last = offsets[queue[head] + 1]; e < last; ++e) {
                const Index neighbor = neighbors[e];
                queue[tail] = neighbor;
                tail += !reached[neighbor].set;
                reached[neighbor].set = true;
            }
        }
        components.starts.push_back(start);
        const auto middle = std::ranges::upper_bound(level_ends, start + (tail - start) / 2);
        components.depth.push_back(Index(middle - level_ends.begin()));
        sort_locally_by_degree(graph, {queue + start, queue + tail}, context);
        context.for_items(tail - start,
                          [&](Index i) { components.position[queue[start + i]] = i; });
    }
    components.starts.push_back(n);
    components.members.pop_back();
    return components;
}

std::vector<Index> Components::labels() const {
    std::vector<Index> result(members.size(), 0);
    for (Index component = 1; component < count(); ++component)
        for (const Index vertex : (*this)[component]) result[vertex] = component;
    return result;
}

std::vector<Index> Components::by_size() const {
    std::vector<Index> order(count());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return size(a) > size(b); });
    return order;
}

std::vector<Index> connected_components(const Graph& graph, const RunOptions& run) {
    return find_components(graph.adjacency(), Context(run)).labels();
}

}  // namespace eigencut
