// An ordinary OpenCV program, which prints a sum of what it computes through UMat.

#include <iostream>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

int main() try {
    if (!cv::ocl::useOpenCL()) return 70;
    cv::Mat picture(70, 100, CV_8UC3);
    cv::RNG(1).fill(picture, cv::RNG::UNIFORM, 0, 256);
    cv::UMat image = picture.getUMat(cv::ACCESS_READ).clone();
    cv::UMat gray;
    cv::cvtColor(image, gray, cv::COLOR_BGR2GRAY);
    cv::flip(gray, image, 1);
    cv::absdiff(gray, image, image);
    cv::threshold(image, gray, 40, 255, cv::THRESH_BINARY);
    std::cout << cv::sum(gray.getMat(cv::ACCESS_READ))[0] << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 70;
}
