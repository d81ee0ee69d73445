#pragma once

/// Row `y` of an image that is taken as bytes, with its pitch.
#define ROW(type, image, y) ((global type*)(image + (ulong)(y)*image##_pitch))

/// `i`, which is below `count` already, in a form that the checker sees this of.
#define BELOW(i, count) min((uint)(i), (uint)(count)-1)
