// Pictures of tours and of counts.
#pragma once

#include "formats/drawing.hpp"
#include "formats/heat_map.hpp"
