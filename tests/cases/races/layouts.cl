// The usual ways to give each work-item its own cells are proven for a large range, and their slips are found.
// case: --global 4096,2160 --local 16,16 --arg w=4090 --buffer out=150000000 -D "CELL=y*w+x" => clean
// case: --global 4096,2160 --local 16,16 --arg w=4090 --buffer out=150000000 -D "CELL=x*2160+y" => clean
// case: --global 4096,2160 --local 16,16 --arg w=4090 --buffer out=150000000 -D "CELL=mad24(y,w,w-1-x)" => clean
// case: --global 4096,2160 --local 16,16 --arg w=4090 --buffer out=150000000 -D "CELL=y<<12|(x^1)" => clean
// case: --global 4096,2160 --local 16,16 --arg w=4090 --buffer out=150000000 -D "CELL=(y/8*512+x/8)*64+y%8*8+x%8" => clean
// case: --global 4096,2160 --local 16,16 --arg w=4090 --buffer out=150000000 -D "CELL=y*2160+x" => unsafe global-race
// case: --global 4096,2160 --local 16,16 --arg w=4090 --buffer out=150000000 -D "CELL=(y*w+x)%5000011" => unsafe global-race
// case: --global 4096,2160 --local 16,16 --arg w=4090 --buffer out=150000000 -D "CELL=y/2*w+x" => unsafe global-race
kernel void number(global int* out, int w) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < w) out[CELL] += 1;  // fault
}
