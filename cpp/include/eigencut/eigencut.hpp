// The whole public API.
#pragma once

#include "eigencut/cluster.hpp"
#include "eigencut/cut.hpp"
#include "eigencut/embed.hpp"
#include "eigencut/formats.hpp"
#include "eigencut/graph.hpp"
#include "eigencut/kmeans.hpp"
#include "eigencut/partition.hpp"
#include "eigencut/similarity.hpp"
#include "eigencut/spectrum.hpp"
