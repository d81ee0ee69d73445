#pragma once

// All that a filter is written with. The built-in filters have nothing else.
// Only reference.hpp and kit/reference.hpp include OpenCV.

#include <pixvet/error.hpp>
#include <pixvet/kit/alpha.hpp>
#include <pixvet/kit/border.hpp>
#include <pixvet/kit/colour.hpp>
#include <pixvet/kit/cube.hpp>
#include <pixvet/kit/format.hpp>
#include <pixvet/kit/levels.hpp>
#include <pixvet/kit/meaning.hpp>
#include <pixvet/kit/params.hpp>
#include <pixvet/kit/reference.hpp>
#include <pixvet/plan.hpp>
#include <pixvet/reference.hpp>
