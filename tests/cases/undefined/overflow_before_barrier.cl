// Work-items agree on the test only if the product is defined.
// case: --global 32 --local 16 --arg n=100 => clean
// case: --global 32 --local 16 --arg n=100000 => reports signed-overflow
kernel void wait(int n) {
    if (n * n > 0) barrier(CLK_LOCAL_MEM_FENCE);
}
