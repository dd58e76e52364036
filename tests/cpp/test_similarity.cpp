// Points and images from C++.
#include <Eigen/Dense>
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "check.hpp"
#include "eigencut/similarity.hpp"

namespace {

// Two groups, a billion apart in the first column, on a line in the second. Other columns are 0.
void check_far_groups(int dimension, bool sparse, int k) {
    constexpr int n = 700;
    std::vector<double> rows(n * dimension), values;
    std::vector<int> offsets{0}, columns;
    const auto place = [](int i) { return std::sqrt(i * 37 % n); };
    for (int i = 0; i < n; ++i) {
        values.push_back(rows[i * dimension] = 1e9 * (1 + i % 2));
        values.push_back(rows[i * dimension + 1] = place(i));
        columns.insert(columns.end(), {0, 1});
        offsets.push_back(2 * i + 2);
    }
    const auto points =
        sparse ? eigencut::Points(std::span<const int>(offsets), std::span<const int>(columns),
                                  std::span<const double>(values), INT32_MAX)
               : eigencut::Points(std::span<const double>(rows), dimension);
    const auto near = eigencut::nearest_neighbors(points, k);
    for (int i = 0; i < n; ++i) {
        std::vector<double> distances;
        for (int j = i % 2; j < n; j += 2) distances.push_back(std::abs(place(i) - place(j)));
        std::ranges::sort(distances);
        for (int rank = 0; rank < k; ++rank)
            check(std::abs(near.distances(i, rank) - distances[rank + 1]) < 1e-12);
    }
    // One link joins the groups.
    check(eigencut::similarity_graph(points, {.n_neighbors = k, .scale = false}).n_edges() ==
          eigencut::similarity_graph(points, {.n_neighbors = k, .gamma = 0}).n_edges() + 1);
}

}  // namespace

int main() {
    check_far_groups(2, false, 200);
    check_far_groups(70, false, 20);
    check_far_groups(2, true, 20);

    const Eigen::MatrixXd line{{0, 0}, {1, 0}, {3, 0}, {7, 0}};
    const eigencut::Graph chain = eigencut::similarity_graph(line, {.n_neighbors = 1, .gamma = 0});
    check(chain.degrees() == std::vector<double>{1, 2, 2, 1});

    const std::array<float, 2> query{6, 0};
    const auto near = eigencut::nearest_neighbors(line, {std::span<const float>(query), 2}, 2);
    check(near.indices(0, 0) == 3 && near.distances(0, 1) == 3);

    const std::array<float, 18> rgb{};
    check(eigencut::grid_graph(std::span<const float>(rgb), {2, 3}, {.channels = 3}).n_edges() ==
          7);
    return 0;
}
