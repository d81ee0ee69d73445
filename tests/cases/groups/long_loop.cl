// Rounds that use local memory alike are proven together, however many. One that differs must still be seen.
// case: --global 1024 --local 256 --buffer out=4096 -D ROUNDS=1000000 -D CELL=i -D MEETS=1 => safe
// case: --global 64 --local 16 --buffer out=256 -D ROUNDS=100 -D CELL=i -D MEETS=0 => unsafe local-race
// case: --global 64 --local 16 --buffer out=256 -D ROUNDS=64 -D "CELL=(round==37?0:i)" -D MEETS=1 => unsafe local-race
// case: --global 64 --local 16 --buffer out=256 -D ROUNDS=65 -D "CELL=(round&1?0:i)" -D MEETS=1 => unsafe local-race
// case: --global 64 --local 16 --buffer out=256 -D ROUNDS=64 -D CELL=i -D "MEETS=(round!=37)" => unsafe local-race
// case: --global 64 --local 16 --buffer out=256 -D "ROUNDS=(64+(i&1))" -D CELL=i -D MEETS=1 => unsafe barrier-divergence
kernel void walk(global int* out) {
    local int tile[256];
    const int i = get_local_id(0);
    for (int round = 0; round < ROUNDS; ++round) {
        tile[CELL] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = tile[get_local_size(0) - 1 - i];
        if (MEETS) barrier(CLK_LOCAL_MEM_FENCE);
    }
}
