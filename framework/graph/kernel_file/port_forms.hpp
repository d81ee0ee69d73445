#pragma once

#include "graph/buffer_adapter.hpp"
#include "graph/kernel_file/call.hpp"

// The form in which a kernel has each of its ports. The functions throw InputError.

namespace pixvet {

/// What the runner is to make of the image or the array at an input.
ImageInfo needed_at(const KernelCall& call, const FilePort& port, ImageInfo given);

/// `first` is the first input, in colour if any is.
ImageInfo output_at(const KernelCall& call, const FilePort& port, const ImageInfo& first);

/// Whether the kernel's image holds plain integers or halves, and not a picture's code values.
bool holds_numbers(const FilePort& image, const ImageInfo& info);

/// How a pointer, or an image that holds numbers, has the port's pixels.
BufferForm form_at(const KernelCall& call, const FilePort& port, const ImageInfo& info);

}  // namespace pixvet
