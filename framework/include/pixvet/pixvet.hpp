#pragma once

// All that a program needs to load images, run chains on them and save them. The commands have headers of
// their own: jobs.hpp, check.hpp, verify.hpp, suite.hpp and catalogue.hpp.

#include <pixvet/compare.hpp>
#include <pixvet/diagnostic.hpp>
#include <pixvet/engine.hpp>
#include <pixvet/error.hpp>
#include <pixvet/image.hpp>
#include <pixvet/plugin.hpp>
