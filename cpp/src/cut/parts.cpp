#include "cut/parts.hpp"

#include <numeric>

namespace eigencut {

Parts::Parts(Level level, Labelling labelling, Index n_parts, double limit, const Context& context)
    : level_(level),
      limit_(limit),
      labels_(std::move(labelling.labels)),
      mass_(n_parts),
      size_(n_parts),
      record_of_(level.size(), -1),
      link_to_(n_parts, -1) {
    for (Index i = 0; i < level.size(); ++i) {
        mass_[labels_[i]] += level.mass[i];
        ++size_[labels_[i]];
    }
    for (std::size_t i = 0; i < labelling.boundary.size(); ++i) {
        if (i % default_grain == 0) context.poll();
        record(labelling.boundary[i]);
    }
}

double Parts::overload() const {
    double total = 0;
    for (const double mass : mass_) total += std::max(0.0, mass - limit_);
    return total;
}

Parts::Record& Parts::record(Index vertex) {
    if (record_of_[vertex] >= 0) return records_[record_of_[vertex]];
    const Adjacency& graph = level_.graph;
    record_of_[vertex] = Index(records_.size());
    Record& added = records_.emplace_back(Record{vertex, Index(links_.size()), 0});
    links_.resize(links_.size() + std::min(count(), graph.n_neighbors(vertex)));
    for (Index e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; ++e) {
        const Index part = labels_[graph.neighbors[e]];
        Index& link = link_to_[part];
        if (link < added.first_link) {
            link = added.first_link + added.n_links++;
            links_[link] = {part, 0, 0};
        }
        ++links_[link].n_edges;
        links_[link].weight += graph.weight(e);
    }
    return added;
}

void Parts::add_edge(Record& record, Index part, double weight) {
    Link* link = &links_[record.first_link];
    const Link* end = link + record.n_links;
    while (link != end && link->part != part) ++link;
    if (link == end) {
        *link = {part, 0, 0};
        ++record.n_links;
    }
    ++link->n_edges;
    link->weight += weight;
}

std::span<Parts::Link> Parts::links(Index vertex) {
    const Record& found = record(vertex);
    return std::span(links_).subspan(found.first_link, found.n_links);
}

void Parts::move(Index vertex, Index to) {
    const Adjacency& graph = level_.graph;
    const Index from = labels_[vertex];
    record(vertex);
    for (Index e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; ++e) {
        Record& other = record(graph.neighbors[e]);
        Link* link = &links_[other.first_link];
        while (link->part != from) ++link;
        link->weight -= graph.weight(e);
        if (--link->n_edges == 0) *link = links_[other.first_link + --other.n_links];
        add_edge(other, to, graph.weight(e));
    }
    labels_[vertex] = to;
    mass_[from] -= level_.mass[vertex];
    mass_[to] += level_.mass[vertex];
    --size_[from];
    ++size_[to];
}

std::vector<Index> Parts::boundary() {
    std::vector<Index> found;
    for (const auto [vertex, first_link, n_links] : records_)
        if (n_links > 1 || (n_links == 1 && links_[first_link].part != labels_[vertex]))
            found.push_back(vertex);
    return found;
}

// The links between parts are sorted by counting: by their lower part, and then by their higher.
Parts::Contacts Parts::contacts(const Context& context) const {
    struct Crossing {
        Index vertex;
        Index link;
    };
    std::int64_t n_steps = 0;
    const auto step = [&] {
        if (n_steps++ % default_grain == 0) context.poll();
    };
    const auto for_crossings = [&](const auto& visit) {
        for (const auto [vertex, first_link, n_links] : records_) {
            for (Index link = first_link; link < first_link + n_links; ++link, step())
                if (links_[link].part != labels_[vertex])
                    visit(std::min(links_[link].part, labels_[vertex]), Crossing{vertex, link});
        }
    };
    std::vector<Index> ends(count() + 1);
    for_crossings([&](Index low, Crossing) { ++ends[low + 1]; });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    Buffer<Crossing> crossings(ends.back());
    for_crossings([&](Index low, Crossing crossing) { crossings[ends[low]++] = crossing; });

    Contacts found{{}, Buffer<Index>(crossings.size())};
    std::vector<Index> next(count());
    std::vector<double> weight(count());
    std::vector<Index> highs;
    for (Index low = 0, at = 0; low < count(); ++low, highs.clear()) {
        const std::span<const Crossing> of_low(crossings.begin() + at,
                                               crossings.begin() + ends[low]);
        const auto higher = [&](Crossing crossing) {
            step();
            return std::max(links_[crossing.link].part, labels_[crossing.vertex]);
        };
        for (const Crossing crossing : of_low) {
            const Index high = higher(crossing);
            if (next[high]++ == 0) highs.push_back(high);
            if (labels_[crossing.vertex] == low) weight[high] += links_[crossing.link].weight;
        }
        std::ranges::sort(highs);
        for (const Index high : highs) {
            found.list.push_back({{low, high},
                                  std::exchange(weight[high], 0),
                                  std::span(found.vertices).subspan(at, next[high])});
            at += std::exchange(next[high], at);
        }
        for (const Crossing crossing : of_low)
            found.vertices[next[higher(crossing)]++] = crossing.vertex;
        for (const Index high : highs) next[high] = 0;
    }
    return found;
}

Labelling Parts::release() && {
    std::vector<Index> vertices = boundary();
    return {std::move(labels_), std::move(vertices)};
}

}  // namespace eigencut
